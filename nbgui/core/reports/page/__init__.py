"""The report: one story with its pictures, which the HTML page and the PDF both set."""
