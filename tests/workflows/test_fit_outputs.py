"""What `frcsim fit` writes, and what it refuses to."""

import json
import tomllib

import numpy as np
import pytest
import tomlkit
from matplotlib.figure import Figure

from frcsim_py import InputError
from frcsim_py.cli.fit import fit
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration.reading.gearboxes import gearboxes_of
from simulated_logs import ROBOT, Recorder, write_log
from support import TANK_TOML, changed

WHEEL = {"name": "wheel", "type": "flywheel", "motor": "NEO", "motors": ["pwm:5"]}


def project_with_log(folder, inertia, spoil=lambda states, speeds: speeds):
    """The real flywheel has 0.002 kg·m², and the model has `inertia`."""
    real, guess = (changed(ROBOT, mechanism=[WHEEL | {"inertia": it}]) for it in (0.002, inertia))
    entries = Recorder(real, "wheel", 0.002).routine(3, seconds=(1.5, 1.2)).entries("wheel")
    times, speeds, unit = entries["velocity-left-wheel"]
    speeds = spoil(np.array(entries["sysid-test-state-wheel"][1]), speeds)
    entries["velocity-left-wheel"] = (times, speeds, unit)
    del entries["position-left-wheel"]
    (folder / "frcsim.toml").write_text(tomlkit.dumps(guess))
    return [write_log(folder / "log.wpilog", entries)]


def lagging(states, speeds):
    return np.roll(speeds, 5)


def rubbing_unless_held_out(states, speeds):
    return np.where(states == "dynamic-reverse", speeds, 0.93 * speeds)


def jammed_when_held_out(states, speeds):
    return np.where(states == "dynamic-reverse", 0.6 * speeds, speeds)


@pytest.mark.parametrize(
    ("inertia", "spoil", "holdout", "message"),
    [
        (0.002, rubbing_unless_held_out, ["dynamic-reverse"], r"fit\.worse.*held-out"),
        (0.0005, jammed_when_held_out, None, r"fit\.poor"),
    ],
)
def test_a_fit_that_fails_its_test_is_not_written(
    tmp_path, capsys, inertia, spoil, holdout, message
):
    logs = project_with_log(tmp_path, inertia, spoil)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=message):
        fit(tmp_path, logs, holdout=holdout, apply=True, as_json=True)
    report = json.loads(capsys.readouterr().out)
    assert report["change"] and not report["applied"]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_sensor_that_lags_is_fitted_as_a_delay_and_not_as_inertia(tmp_path, capsys):
    fit(tmp_path, project_with_log(tmp_path, 0.0028, lagging), as_json=True)
    found = json.loads(capsys.readouterr().out)["parameters"]
    assert found["latency"]["value"] == pytest.approx(0.1, abs=0.005)
    assert found["wheel.inertia"]["value"] == pytest.approx(0.002, rel=0.05)


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_replaces_only_a_plot_that_fit_drew(tmp_path, kind):
    logs, theirs = project_with_log(tmp_path, 0.002), tmp_path / f"theirs.{kind}"
    Figure((1, 1)).savefig(theirs, metadata={"Title": "frcsim fit"})
    before = theirs.read_bytes()
    with pytest.raises(InputError, match=r"file\.exists"):
        fit(tmp_path, logs, plot=theirs)
    assert theirs.read_bytes() == before
    fit(tmp_path, logs, plot=tmp_path / f"runs.{kind}")
    with pytest.raises(InputError, match=r"file\.missing"):  # so it got past the plot's check
        fit(tmp_path, [tmp_path / "absent.wpilog"], plot=tmp_path / f"runs.{kind}")


@pytest.mark.parametrize("name", ["drive", "Steering", "battery"])
def test_a_mechanism_with_the_name_of_a_part_is_refused(name):
    wheel = {"name": name, "type": "flywheel", "motor": "NEO", "motors": ["pwm:7"], "inertia": 0.01}
    model = Model.model_validate(tomllib.loads(TANK_TOML) | {"mechanism": [wheel]})
    with pytest.raises(InputError, match=f'mechanism "{name}".*Rename'):
        gearboxes_of(model)
