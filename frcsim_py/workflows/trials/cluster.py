"""Trials on a Dask cluster.

Dask pickles whatever it carries, so we give it only strings and bytes: a job's JSON and the
project's archive go out, and a result's JSON comes back.
"""

import contextlib
import io
import json
import logging
import multiprocessing.util
import os
import socket
import sys
import tempfile
import threading
import warnings
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from frcsim_bridge import shell
from frcsim_py.errors import InputError, SimulationError
from frcsim_py.workflows.trials.loaded import Digests, digests_now
from frcsim_py.workflows.trials.workers import (
    Jobs,
    Results,
    Workers,
    crashed,
    from_computer,
    result_of,
)

CONNECT_SECONDS = 10
_own = threading.local()  # Each thread of a Dask worker has a process, since they share one core.


def _run(job: dict[str, Any]) -> dict[str, Any]:
    if not hasattr(_own, "worker") or not _own.worker.is_working:
        # A daemon may have no children, lest they outlive it. Ours end when their pipe closes.
        multiprocessing.current_process().daemon = False
        _own.worker = Workers(1)
        multiprocessing.util.Finalize(None, _own.worker.close, exitpriority=0)
    return result_of(_own.worker.start(job))


def _own_name() -> str:
    """Workers with the same name have the same libraries."""
    return f"{socket.gethostname()} {sys.executable} {os.environ.get('PYTHONPATH', '')}"


def run_packed(job: str, archive: bytes) -> str:
    """This is what a Dask worker calls."""
    with tempfile.TemporaryDirectory(prefix="frcsim-") as folder:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        names = {"project": "project", "model": "model.toml", "field": "field.toml"}
        places = {key: str(Path(folder, name)) for key, name in names.items()}
        own = json.loads(job)
        for number, other in enumerate(own["settings"]["others"]):
            if (unpacked_to := Path(folder, f"other {number}")).exists():
                other["program"] = str(unpacked_to)
        result = _run(own | {"settings": own["settings"] | places})
    if "loaded" in result:  # the campaign's plan has the archive's files
        unpacked = Path(folder).name
        result["loaded"] = {n: each for n, each in result["loaded"].items() if unpacked not in n}
    return json.dumps(from_computer(_own_name(), result))


def look_packed(names: str) -> str:
    """A Dask worker calls this too."""
    return json.dumps({_own_name(): digests_now(json.loads(names))})


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        cure = f"Install it with: {shell.pip_install('dask[distributed]')}"
        raise InputError("python.missing-package", "--scheduler", "It needs Dask.", cure) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say it without a traceback
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        cause, cure = "No scheduler answers there.", "Start Dask's scheduler, or check the address."
        raise SimulationError("cluster.unreachable", address, cause, cure) from None


class Cluster:
    def __init__(self, address: str, archive: bytes, note: Callable[[str], None]) -> None:
        """It waits until the cluster has a worker."""
        self._address, self._archive = address, archive
        self._client = _connect(address)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            try:
                if not self._client.nthreads():
                    note(f"Waiting for a worker. Start one with: dask worker {address}")
                    self._client.wait_for_workers(1)
            except OSError:
                raise self._lost() from None
            on_failure.pop_all()

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> SimulationError:
        cause, cure = "The scheduler has gone.", "Run this again to carry on."
        return SimulationError("cluster.lost", self._address, cause, cure)

    def look(self, names: Iterable[str]) -> dict[str, Digests]:
        """A worker that has left, or can't answer, vouches for none of its earlier results."""
        try:
            answers = self._client.run(look_packed, json.dumps(list(names)), on_error="ignore")
        except OSError:
            raise self._lost() from None
        return {name: each for text in answers.values() for name, each in json.loads(text).items()}

    def run(self, jobs: Jobs) -> Results:
        import distributed

        client = self._client
        # Unlike scattered data, a task's result is made again if the machine that has it leaves.
        with warnings.catch_warnings(action="ignore"):  # about the size of the task
            shared = client.submit(bytes, self._archive)
        futures = {
            client.submit(run_packed, json.dumps(job), shared, pure=False): trial
            for trial, job in jobs.items()
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise self._lost()
            try:
                result = dict(json.loads(future.result()))
            except Exception as error:  # whatever went wrong on that machine
                result = crashed(f"On the cluster: {error!r:.200}.")
            yield futures.pop(future), result
            future.release()
