"""From trials' results to verdicts, spreads, and which variation matters."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import fdtrc

from frcsim_py.field.frame import Side
from frcsim_py.field.origin import CORNER, Origin
from frcsim_py.workflows.trials.plan import Limits
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

Row = dict[str, Any]
TERMS = 3  # of a parabola: too much and too little may both do harm
FEWEST_TRIALS = 6
CHANCE = 0.05  # that any of the variations is named although none matters
TAIL = 0.08  # the share of the outcomes, at each end, that is pulled in
LEAST_MOVE, LEAST_TURN = 0.02, 2.0  # m and degrees: a robot that stays within both has not moved
IDLE_NAME = re.compile(r".*nothing.*|none|idle|noauto(nomous)?")  # in small letters, with no spaces
NO_SPREAD = 1e-4  # m or points, as a standard deviation


def _compare(row: Row, nominal: Row, side: Side, origin: Origin) -> None:
    """The offset is as blue sees it, so that both alliances' can be pooled."""
    row["offset"] = row["miss"] = row["heading_miss"] = None
    if not (row["error"] or nominal["error"]):
        x, y, yaw = (row["pose"][key] - nominal["pose"][key] for key in ("x", "y", "yaw"))
        row["offset"], row["miss"] = (
            side.direction(origin.direction((x, y, 0.0)))[:2],
            math.hypot(x, y),
        )
        row["heading_miss"] = abs(math.degrees(wrap_angle(yaw)))


def _is_idle(row: Row) -> bool:
    """A routine that only shoots has done its job if it scores."""
    has_moved = row.get("moved", math.inf) >= LEAST_MOVE or row["turned"] >= LEAST_TURN
    return not (has_moved or (row["score"] and row.get("launched", 1)))


def _is_meant_to_idle(nominal: Mapping[str, Row]) -> bool:
    """Whether a routine does nothing and says so, as PathPlanner's "None" does."""
    return all(
        IDLE_NAME.fullmatch(re.sub("[^a-z]", "", (row["auto"] or "").lower()))
        and not row["error"]
        and _is_idle(row)
        for row in nominal.values()
    )


def _least_score(nominal: Row, limits: Limits) -> int:
    return math.ceil(nominal.get("score", 0) / 2) if limits.score is None else limits.score


def _failures(row: Row, nominal: Row, limits: Limits, may_idle: bool) -> list[str]:
    if row["error"]:
        return [row["error"]]
    found = ["tipped over"] if row["tipped"] else []
    if (row["miss"] or 0) > limits.distance:
        found.append(f"ended {row['miss']:.2f} m off")
    if (row["heading_miss"] or 0) > limits.heading:
        found.append(f"ended turned by {row['heading_miss']:.0f}°")
    if may_idle:
        return found
    if _is_idle(row):
        found.append("never moved, and scored nothing")
    elif row["score"] < (least := _least_score(nominal, limits)):
        found.append(f"scored {row['score']}, under {least}")
    return found


def explained(values: Array, outcomes: Array) -> tuple[float, float]:
    """The share of the outcomes' variance that a parabola in the values explains (adjusted R²),
    and the chance of so good a fit if they were unrelated (by the F-test)."""
    count = len(values)
    terms = np.vander(values / (np.abs(values).max() or 1.0), TERMS)
    total = ((outcomes - outcomes.mean(axis=0)) ** 2).sum()
    left = ((outcomes - terms @ np.linalg.lstsq(terms, outcomes, rcond=None)[0]) ** 2).sum()
    unexplained = max(left, 1e-12 * total) / (count - TERMS)
    ratio = max(total - left, 0.0) / (TERMS - 1) / unexplained
    share = max(0.0, 1 - unexplained / (total / (count - 1)))
    return float(share), float(fdtrc(TERMS - 1, count - TERMS, ratio))


def influences(rows: Sequence[Row], outcome: str) -> list[Row]:
    """The variations, the strongest first. There are none if there is no spread to explain."""
    varied = [row for row in rows if row["variation"] and row.get(outcome) is not None]
    if len(varied) < FEWEST_TRIALS:
        return []
    outcomes = np.array([np.atleast_1d(row[outcome]) for row in varied], float)
    # One wild trial would otherwise hide all the rest, and frame whatever was unusual in it.
    outcomes = outcomes.clip(*np.quantile(outcomes, (TAIL, 1 - TAIL), axis=0, method="nearest"))
    if outcomes.std(axis=0).max() < NO_SPREAD:
        return []
    found, names = [], varied[0]["variation"]
    for name in names:
        share, chance = explained(np.array([row["variation"][name] for row in varied]), outcomes)
        is_clear = chance * len(names) < CHANCE
        found.append({"variation": name, "share": round(share, 4), "clear": is_clear})
    return sorted(found, key=lambda each: -each["share"])


def _spread(rows: Sequence[Row], key: str) -> dict[str, float] | None:
    if not (numbers := [row[key] for row in rows if row.get(key) is not None]):
        return None
    return {"least": min(numbers), "median": float(np.median(numbers)), "most": max(numbers)}


def _badness(row: Row, nominal: Row, limits: Limits) -> tuple[float, ...]:
    """Distance, heading and lost points each count as a share of what is allowed of them."""
    best = nominal.get("score", 0)
    spare_points = max(0, best - _least_score(nominal, limits)) + 0.5  # halfway to the next point
    shares = (
        (row["miss"] or 0.0) / limits.distance,
        (row["heading_miss"] or 0.0) / limits.heading,
        max(0, best - row.get("score", 0)) / spare_points,
    )
    return (
        bool(row["failures"]),
        bool(row["recording"]),
        bool(row["error"]),
        row.get("tipped", False),
        math.hypot(*shares),
    )


def _warnings(rows: Sequence[Row]) -> list[Row]:
    """Each one's text as it first came, and the number of trials that gave it.

    Two that differ only in a measurement are the same warning. A device's number is no measurement.
    """
    found: dict[str, Row] = {}
    for row in rows:
        texts = {
            re.sub(r"(?<![\w:.\[])-?[\d.]+", "", text): text for text in row.get("warnings", ())
        }
        for key, text in texts.items():
            found.setdefault(key, {"text": text, "trials": 0})["trials"] += 1
    return list(found.values())


def _judge_auto(rows: list[Row], limits: Limits, sides: Mapping[str, Side], origin: Origin) -> Row:
    nominal = {row["alliance"]: row for row in rows if row["number"] == 0}
    may_idle = _is_meant_to_idle(nominal)
    for row in rows:
        _compare(row, nominal[row["alliance"]], sides[row["alliance"]], origin)
        row["failures"] = _failures(row, nominal[row["alliance"]], limits, may_idle)
    passed = sum(not row["failures"] for row in rows)
    is_broken = any(row["failures"] for row in nominal.values())
    at_best = "idle" if may_idle else "reliable"
    badness = [_badness(row, nominal[row["alliance"]], limits) for row in rows]
    ends = [
        sides[alliance].point(origin.point((row["pose"]["x"], row["pose"]["y"], 0.0)))
        for alliance, row in nominal.items()
        if not row["error"]
    ]
    return {
        "name": rows[0]["auto"],
        "verdict": "broken" if is_broken else "fragile" if passed < len(rows) else at_best,
        "passed": passed,
        **{key: _spread(rows, key) for key in ("score", "miss", "heading_miss")},
        "asymmetry": math.dist(*ends) if len(ends) == 2 else None,
        "influences": {"pose": influences(rows, "offset"), "score": influences(rows, "score")},
        "worst": badness.index(max(badness)),
        "warnings": _warnings(rows),
        "trials": rows,
    }


def judge(
    rows: Sequence[Row], limits: Limits, sides: Mapping[str, Side], origin: Origin = CORNER
) -> list[Row]:
    """The rows have their poses from `origin`."""
    by_auto: dict[str | None, list[Row]] = {}
    for row in rows:
        by_auto.setdefault(row["auto"], []).append(row)
    return [_judge_auto(group, limits, sides, origin) for group in by_auto.values()]


def has_passed(autos: Sequence[Row]) -> bool:
    """Whether all the routines are reliable, apart from any that are there to do nothing."""
    return {auto["verdict"] for auto in autos} - {"idle"} == {"reliable"}
