"""Each run's measured velocity against the simulated ones."""

import importlib.util
import io
import math
from pathlib import Path
from typing import TYPE_CHECKING

from frcsim_bridge import shell
from frcsim_py import files
from frcsim_py.errors import InputError

if TYPE_CHECKING:
    from frcsim_py.workflows.calibration.holdout import Replay, Verdict
    from frcsim_py.workflows.calibration.job import Calibration

FORMATS = ("png", "svg", "pdf")
CREATOR = "frcsim fit, which replaces this plot when asked to"
# Each format has its own place for the name of the program that made the file.
PLOT = files.OutputKind(
    "plot",
    rb"(\x89PNG.{33}tEXtSoftware\0|<\?xml.{0,1000}<dc:title>|%PDF.*/Creator \()" + CREATOR.encode(),
)
MOST_PANELS = 12
CURVES = {  # label, colour and line
    "before": ("the model before", "#CC79A7", ":"),
    "baseline": ("SysId's kS, kV, kA", "#E69F00", "--"),
    "fitted": ("fitted", "#0072B2", "-"),
}


def check_plot_path(path: Path) -> None:
    """Refuse at once what would fail after the fit."""
    if path.suffix.lower()[1:] not in FORMATS:
        cure = f"End its name in .{', .'.join(FORMATS)}."
        raise InputError("value.unknown", "--plot", f'"{path.name}" is no kind of picture.', cure)
    PLOT.check(path)
    if importlib.util.find_spec("matplotlib") is None:
        cure = f"Install it with: {shell.pip_install('matplotlib')}"
        raise InputError("python.missing-package", "--plot", "It needs matplotlib.", cure)


def _chosen(verdict: "Verdict", most: int) -> list["Replay"]:
    """The runs that move most, with up to half of them held out."""
    ranked = sorted(verdict.replays, key=lambda each: -abs(each.run.velocity).sum())
    held = [each for each in ranked if each.run.held_out][: most // 2]
    return [each for each in ranked if not each.run.held_out][: most - len(held)] + held


def write_plot(result: "Calibration", path: Path) -> None:
    from matplotlib.figure import Figure

    verdicts = [each for each in result.verdicts if each.replays]
    replays = [
        (verdict, replay)
        for verdict in verdicts
        for replay in _chosen(verdict, max(2, MOST_PANELS // len(verdicts)))
    ]
    columns = 1 if len(replays) == 1 else 2 if len(replays) < 7 else 3
    rows = math.ceil(len(replays) / columns)
    figure = Figure((1 + 5 * columns, 1 + 3 * rows), layout="constrained")
    for number, (verdict, (run, curves)) in enumerate(replays, 1):
        axes = figure.add_subplot(rows, columns, number)
        # The two gearboxes that differ most, or one if they all go together.
        totals = run.velocity.sum(axis=0)
        shown = [totals.argmax(), totals.argmin()] if run.turns else [totals.argmax()]
        dots = axes.plot(run.time, run.velocity[:, shown], ".", color="0.6", markersize=2.5)
        dots[0].set_label("measured")
        for name, (label, colour, line) in CURVES.items():
            if name in curves:
                axes.plot(run.time, curves[name][:, shown], line, color=colour)[0].set_label(label)
        use = "held out" if run.held_out else "fitted"
        axes.set_title(f"{verdict.fit.name}: {run.name} ({use})", parse_math=False)
        axes.set(xlabel="time, s", ylabel=f"velocity, {verdict.unit}")
        axes.grid(alpha=0.3)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), markerscale=3)
    picture = io.BytesIO()
    kind = path.suffix.lower()[1:]
    metadata = {"Software" if kind == "png" else "Creator": CREATOR}
    figure.savefig(picture, format=kind, dpi=110, metadata=metadata)
    PLOT.write(path, picture.getvalue())
