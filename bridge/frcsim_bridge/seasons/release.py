"""Which release of WPILib this Python has, and what to say when it lacks something."""

import re

from wpiutil.version import version

from frcsim_bridge import shell
from frcsim_bridge.seasons import wpilib2026, wpilib2027
from frcsim_bridge.seasons.interface import OriginName, Season

SEASONS: dict[int, Season] = {2026: wpilib2026, 2027: wpilib2027}
VERSION: str = version
LIBRARY_ERRORS = (AttributeError, ImportError, TypeError)  # a name or a signature has changed


def season_of(release: str) -> Season:
    """An unknown release is tried as the nearest season, and works if it has all that we use."""
    year = int(match[0]) if (match := re.match(r"\d{4}", release)) else max(SEASONS)
    return SEASONS[min(SEASONS, key=lambda known: abs(known - year))]


season = season_of(VERSION)


def origin_of(release: str) -> OriginName:
    return season_of(release).origin(release)


class MissingError(AttributeError):
    """A library lacks a class or a method that frcsim uses."""

    def __init__(self, owner: object, name: str) -> None:
        label = getattr(owner, "__qualname__", None) or getattr(owner, "__name__", None)
        label = owner if isinstance(owner, str) else label
        super().__init__(f"{label or type(owner).__qualname__} has no {name}")


def _is_early(release: str) -> bool:
    """Whether it is an alpha, a beta or a release candidate."""
    return re.search(r"\d(a|b|rc)\d", release) is not None


def explain(error: BaseException) -> str | None:
    """What to tell a user about an error in frcsim's own code, if a library's release caused it."""
    known = [each.TESTED_RELEASE for each in SEASONS.values()]
    # Names change from one season to the next, and between the early releases of one.
    same_season = VERSION.startswith(f"{season.YEAR}.") and not _is_early(season.TESTED_RELEASE)
    may_differ = VERSION not in known and not same_season
    if not isinstance(error, LIBRARY_ERRORS if may_differ else MissingError):
        return None
    lack = str(error).partition("\n")[0].rstrip(".")
    return (
        f"frcsim needs something that its robot libraries lack: {lack}. It has WPILib {VERSION}, "
        f"and this frcsim was made for {' and '.join(known)}. Upgrade frcsim, or install one of "
        "those with its vendors' libraries."
    )


def install_command(package: str) -> str:
    """Left to itself, pip would take the latest stable season's, and replace WPILib to match."""
    early = ["--pre"] if _is_early(VERSION) else []
    return shell.pip_install(*early, package, f"wpilib=={VERSION}")
