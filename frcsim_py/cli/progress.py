"""Progress bars. They show only in a terminal, and leave nothing behind."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, TaskProgressColumn, TextColumn


def description() -> TextColumn:
    """It may hold a user's names, so brackets in it are not read as styles."""
    return TextColumn("{task.description}", markup=False)


def new_bar(*columns: ProgressColumn) -> Progress:
    """With no terminal its `disable` is true, and the caller may print lines instead."""
    console = Console(stderr=True)
    return Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    )


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[str, float], object]]:
    """Gives a function to call with what is being done, and the share of it that is finished."""
    with new_bar(description(), BarColumn(), TaskProgressColumn()) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda text, share: bar.update(task, description=text, completed=share)
