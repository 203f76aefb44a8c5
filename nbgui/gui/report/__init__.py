"""Making a report from the window, as a web page or a PDF."""
