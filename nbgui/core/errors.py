"""The failures that the program expects."""


class UserError(Exception):
    """A problem with the user's data or request. The message gives the cause and what to do."""

    def __init__(self, message: str, option: str = "") -> None:
        """`option` is the one that mends it on the command line, such as --decimal."""
        super().__init__(message)
        self.option = option


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
