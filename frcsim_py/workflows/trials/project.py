"""The project's own files: to tell when they change, and to send them to a cluster."""

import io
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path

from frcsim_bridge.project_files import project_files
from frcsim_py.errors import InputError
from frcsim_py.field.field import Field
from frcsim_py.field.loading import whole_text
from frcsim_py.session.entrants import Entrant
from frcsim_py.workflows.trials.loaded import digest_of, file_digest
from frcsim_py.workflows.trials.results_folder import holds_results

MOST_FILES = 20_000
MOST_BYTES_SENT = 50_000_000


def list_files(project: Path, model: Path, field: Path) -> dict[str, Path]:
    """The files that a trial needs, by their names in an archive."""
    return {"model.toml": model, "field.toml": field} | _files_in(project, "project")


def files_of_others(others: Sequence[Entrant]) -> dict[str, Path]:
    """In an archive, each project's folder is named by its place among the others."""
    found: dict[str, Path] = {}
    for number, other in enumerate(others):
        if isinstance(other.program, Path):
            found |= _files_in(other.program, f"other {number}")
    return found


def _files_in(project: Path, folder_name: str) -> dict[str, Path]:
    """Tests, results and hidden files are left out."""
    found = {}
    tests = project / "tests"
    for path in project_files(project, lambda folder: folder == tests or holds_results(folder)):
        if path.name[0] != "." and os.access(path, os.R_OK) and path.is_file():
            found[f"{folder_name}/{path.relative_to(project).as_posix()}"] = path
        if len(found) > MOST_FILES:
            cause = f"It has over {MOST_FILES} files."
            raise InputError("limit.files", str(project), cause, "Give the robot's own folder.")
    return found


def fingerprint(files: dict[str, Path]) -> str:
    """All of them count, since native code and other processes read files unseen."""
    return digest_of({name: file_digest(path) for name, path in files.items()})


def archive(files: dict[str, Path], field: Field) -> bytes:
    sizes = {path: path.stat().st_size for path in files.values()}
    if sum(sizes.values()) > MOST_BYTES_SENT:
        largest = max(sizes, key=sizes.__getitem__)
        cause = f"The project is over {MOST_BYTES_SENT // 10**6} MB. Its largest file is {largest}."
        raise InputError("limit.bytes", "--scheduler", cause, "Move what the robot doesn't need.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, path in files.items():
            packed.writestr(
                name, whole_text(path, field.file) if name == "field.toml" else path.read_bytes()
            )
    return buffer.getvalue()
