"""Workbooks: XLSX, XLS and ODS. Each is measured first, and then loaded by fastexcel."""
