"""Tables without declared types: CSV, workbooks and pasted cells."""
