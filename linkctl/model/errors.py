"""Errors that a user can act on. The command prints them as one message, with no traceback."""


class LinkctlError(Exception):
    """Something outside the program went wrong: the server, the disk, a download."""

    exit_code = 1


class InputError(LinkctlError):
    """A file, name or option is wrong. The message gives the place and the remedy."""

    exit_code = 2


class BusyError(LinkctlError):
    """Another command is writing to the database. The same call can succeed once it has ended."""


class UnfitError(LinkctlError):
    """The server answers, but its database has failed and needs a restart."""
