"""Playing the code on a model that is only a draft, and has no file in the project yet."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from frcsim_py import files
from frcsim_py.programs.process import Printer
from frcsim_py.session.affinity import arrange_cores
from frcsim_py.session.default_field import default_field
from frcsim_py.session.session import Session
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session


@contextlib.contextmanager
def draft_session(
    text: str,
    project: Path,
    python: str | None,
    output: Printer,
    errors: Printer,
    field: str | None = None,
) -> Iterator[Session]:
    """It has yet to boot. Nothing that the code writes is kept."""
    with tempfile.TemporaryDirectory() as folder:
        files.write_text(path := Path(folder, "frcsim.toml"), text)
        settings = Settings(project, path, field or default_field(project))
        with launch_session(settings, python, output, errors, any_port=True, keep=None) as session:
            arrange_cores(session)
            yield session
