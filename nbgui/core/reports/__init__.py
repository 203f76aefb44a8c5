"""Results as sentences, text and pages."""
