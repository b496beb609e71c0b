"""The subcommands, and how a fault becomes a message and an exit status."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from importlib import metadata
from typing import Annotated

import typer

from frcsim_py import files
from frcsim_py.cli import (
    asset,
    attach,
    bench,
    check,
    compare,
    demo,
    field,
    fit,
    hil,
    init,
    laws,
    practice,
    replay,
    run,
    schema,
    serve,
    trials,
)
from frcsim_py.errors import FrcsimError, InputError, SimulationError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    init.init,
    run.run,
    practice.practice,
    check.check,
    trials.trials,
    fit.fit,
    compare.compare,
    replay.replay,
    asset.asset,
    serve.serve,
    attach.attach,
    hil.hil,
    hil.hil_install,
    hil.hil_arm,
    bench.bench,
    laws.laws,
    schema.schema,
):
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
app.add_typer(field.app, name="field")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"frcsim {metadata.version('frcsim-py')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, help="Print frcsim's version, and exit."
        ),
    ] = False,
) -> None:
    """Run an FRC team's unedited robot code against a 3D physical robot."""


def _as_fault(error: Exception) -> FrcsimError:
    if isinstance(error, FrcsimError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EROFS):
        return files.unwritable(error.filename or "the output", error)
    from frcsim_bridge.seasons import explain  # most commands need no WPILib

    if cause := explain(error):
        return InputError("wpilib.unsupported", sys.executable, cause, "")
    cure = "Please report this. To see where it happened, set the variable FRCSIM_DEBUG to 1."
    return SimulationError("internal", "", f"{error!r}.", cure)


def _spare_the_processor() -> None:
    # Our matrices are small, and numpy's idle threads spin on the core that the robot needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, so look for it less often, and not at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def main() -> None:
    _spare_the_processor()
    for ending in (signal.SIGINT, signal.SIGTERM):  # both end it in good order, from any parent
        signal.signal(ending, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file its old code page, which lacks θ and most names.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="frcsim")
    except Exception as error:
        if os.environ.get("FRCSIM_DEBUG"):
            raise
        fault = _as_fault(error)
        print(f"error: {fault}", file=sys.stderr)
        sys.exit(fault.exit_status)
