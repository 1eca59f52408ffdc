"""The errors that users see. Each says where, what is wrong and what to do."""


class FloorflowError(Exception):
    """Base of every error that is the input's fault and needs no traceback."""


class InputError(FloorflowError):
    """A file or setting cannot be read, or an output cannot be written."""


class RunError(FloorflowError):
    """A model is well formed but cannot run, or failed while running."""
