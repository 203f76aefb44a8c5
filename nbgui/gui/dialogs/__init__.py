"""Dialogs that several parts of the window open."""
