"""The command line."""

import sys
from collections.abc import Sequence

from floorflow.cli import terminal
from floorflow.cli.commands import app
from netcore.errors import FloorflowError, InputError

FAILED, BAD_INPUT = 1, 2


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        app(arguments, prog_name="floorflow")
    except FloorflowError as error:
        terminal.error(str(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
