"""The report: sections of text and pictures, which the HTML page and the PDF both set."""
