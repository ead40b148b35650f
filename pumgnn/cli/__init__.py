"""The ``pumgnn`` command."""

import argparse
import os
import sys
from collections.abc import Sequence

from pumgnn.cli import app, rank, reproduce, train
from pumgnn.errors import PumgnnError
from pumgnn.version import VERSION


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="pumgnn", description="Learn from positive and unlabelled nodes."
    )
    parser.add_argument("--version", action="version", version=f"pumgnn {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (app, train, reproduce, rank):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except PumgnnError as error:
        print(f"pumgnn: {error}", file=sys.stderr)
    except OSError as error:
        print(f"pumgnn: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("pumgnn: stopped.", file=sys.stderr)
        return 130
    return 2
