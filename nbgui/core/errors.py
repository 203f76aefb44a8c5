"""The failures that the program expects."""


class UserError(Exception):
    """A problem with the user's data or request. The message gives the cause and what to do."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
