"""The results as one page, from the template report.html."""

from collections.abc import Sequence
from pathlib import Path

from frcsim_py.field.origin import DESCRIPTIONS, Origin
from frcsim_py.workflows import pages
from frcsim_py.workflows.field_picture import field_drawing
from frcsim_py.workflows.trials import plots, wording
from frcsim_py.workflows.trials.analysis import FEWEST_TRIALS, Row
from frcsim_py.workflows.trials.plan import VARIATIONS, variation_named

MOST_LISTED = 200  # failed trials of one routine


def _with_groups(auto: Row) -> Row:
    by_alliance: dict[str, list[Row]] = {}
    for row in auto["trials"]:
        by_alliance.setdefault(row["alliance"], []).append(row)
    noted = {
        key: sum(bool(row.get(key)) for row in auto["trials"])
        for key in ("collisions", "brownouts", "warnings")
    }
    return auto | {"by_alliance": by_alliance, "noted": noted}


def render(document: Row, scenery: Row, pieces: Sequence[Sequence[float]], folder: Path) -> str:
    return pages.render(
        "trials/report.html",
        document=document,
        autos=list(map(_with_groups, document["autos"])),
        trials=[row for auto in document["autos"] for row in auto["trials"]],
        varied=[
            VARIATIONS[name].describe(f"{'±' if VARIATIONS[name].signed else 'up to '}{amount:g}")
            for name, amount in document["amounts"].items()
        ],
        field=field_drawing(scenery, pieces),
        size=scenery["robots"][0]["size"],
        has_score=scenery["has_score"],
        origin=Origin(scenery["origin"], scenery["size"]),
        origin_description=DESCRIPTIONS[document["origin"]],
        folder=folder,
        plots=plots,
        wording=wording,
        variation_named=variation_named,
        fewest_trials=FEWEST_TRIALS,
        most_listed=MOST_LISTED,
    )
