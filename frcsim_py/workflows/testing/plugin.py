"""pytest loads this for every project in the environment, so it imports nothing heavy."""

from collections.abc import Generator, Iterator
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

import pytest

from frcsim_py.errors import FrcsimError

if TYPE_CHECKING:
    from frcsim_py.links.addresses import Address
    from frcsim_py.workflows.testing.simulator import Simulator

SIMULATOR: pytest.StashKey["Simulator"] = pytest.StashKey()
HIL: pytest.StashKey["Address"] = pytest.StashKey()
PACKAGE = Path(__file__).parents[2]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("frcsim", "frcsim: test with hardware in the loop")
    group.addoption(
        "--frcsim-team",
        type=int,
        metavar="N",
        help="Run the tests on the armed controller of this team.",
    )
    group.addoption(
        "--frcsim-host",
        metavar="HOST[:PORT]",
        help="Run the tests on the armed controller at this address.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "wall_clock: follows the wall clock, so it should have the computer to itself"
    )
    team, host = config.getoption("frcsim_team"), config.getoption("frcsim_host")
    if (team, host) == (None, None):
        return
    from frcsim_bridge.hil_wire import STANDARD_PORT
    from frcsim_py.links.addresses import controller_address

    if config.getoption("numprocesses", 0):
        raise pytest.UsageError("A controller runs one test at a time. Leave out -n.")
    try:
        config.stash[HIL] = controller_address(team, host, STANDARD_PORT)
    except FrcsimError as error:
        raise pytest.UsageError(str(error).replace("--", "--frcsim-")) from None


@pytest.fixture
def frcsim(request: pytest.FixtureRequest) -> Iterator["Simulator"]:
    """`frcsim.start(...)` boots the project's robot in a new process, and returns the match."""
    from frcsim_py.workflows.testing.simulator import Simulator

    node, config = request.node, request.config
    with Simulator(node.path, node.nodeid, config.stash.get(HIL, None)) as simulator:
        node.stash[SIMULATOR] = simulator
        yield simulator
        del node.stash[SIMULATOR]  # pytest keeps every test to the end, and a world is large


def _hide_our_frames(entry: TracebackType) -> None:
    while (following := entry.tb_next) is not None:
        if Path(following.tb_frame.f_code.co_filename).is_relative_to(PACKAGE):
            entry.tb_next = following.tb_next
        else:
            entry = following


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    simulator, failure = item.stash.get(SIMULATOR, None), call.excinfo
    if simulator and failure and isinstance(failure.value, FrcsimError):
        simulator.tidy(failure.value)
        _hide_our_frames(failure.tb)
    report = yield
    if simulator and report.failed and (account := simulator.explain_failure()):
        if hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("frcsim", account)  # type: ignore[union-attr]
        else:
            report.sections.append(("frcsim", account))
    return report
