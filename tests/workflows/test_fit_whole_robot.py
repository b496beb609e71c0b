"""What ordinary logs add to a fit: turns, late sensors, collisions, vision and a tiring battery."""

import dataclasses
import math
import tomllib

import numpy as np
import pytest
import tomlkit
from wpimath.geometry import Translation2d
from wpimath.kinematics import MecanumDriveKinematics, MecanumDriveWheelSpeeds

from frcsim_py.notation.section import validate
from frcsim_py.robot.drives.mecanum import CORNERS
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration import (
    battery,
    measuring,
    odometry,
    parts,
    sampling,
    selection,
)
from frcsim_py.workflows.calibration.reading.logs import read_logs
from frcsim_py.workflows.calibration.reading.robot_log import Series
from frcsim_py.world.shapes import Box
from simulated_logs import ROBOT, Recorder, fit, write_log
from simulated_swerve import AVERAGED, GYRO_LATE, LOOP, practice, swerve
from support import Rig, changed

NAMES = ["/Drive/{}AppliedVolts", "/Drive/{}PositionMeters", "/Drive/{}VelocityMetersPerSec"]
SHOOTER = {"name": "shooter", "type": "flywheel", "motor": "NEO", "motors": ["pwm:5"]}


def read(folder, table, entries):
    model = validate(Model, table, None)
    return model, read_logs([write_log(folder / "a.wpilog", entries)], model)[0]


def values(report):
    return {name: each["value"] for name, each in report["parameters"].items()}


@pytest.mark.slow
def test_a_swerves_practice_gives_its_drive_steering_and_sensors(tmp_path, within):
    drive = {"rolling_diameter": 0.098, "motor_resistance": 0.06, "coupling": 3.57}
    drive |= {"friction": 0.8, "wheel_friction": 0.9}
    chassis, supply = {"mass": 60, "inertia": 6}, {"voltage": 12.8, "resistance": 0.015}
    true = swerve(1, chassis, supply, neutral="coast", steer_friction=1.6, **drive)
    report = fit(tmp_path, swerve(), practice(true, 20)[0])
    truth = {"velocity_window": AVERAGED * LOOP, "gyro_latency": GYRO_LATE * LOOP}
    for table, keys in (("drive", drive), ("chassis", chassis), ("battery", supply)):
        truth |= {f"{table}.{key}": value for key, value in keys.items()}
    found = values(report["parts"][1]) | values(report)
    for name, value in (truth | {"drive.steer_friction": 1.6}).items():
        limit = 0.005 if name == "drive.rolling_diameter" else 0.06
        within(f"Fit of a swerve's practice: {name}", abs(found[name] / value - 1), limit)
    written, turning = tomllib.loads(report["text"]), report["holdout"]["turning"]
    assert [part["passed"] for part in report["parts"]] == [True] * 3
    assert written["drive"]["neutral"] == "coast"
    assert written["drive"]["module"] == swerve()["drive"]["module"]
    assert turning["rms"] < 0.03 < 0.8 * turning["baseline_rms"]


@pytest.mark.slow
def test_modules_that_are_nearer_than_the_model_says_are_moved_and_the_wheels_kept(tmp_path):
    report = fit(tmp_path, swerve(1.2), practice(swerve(), 8)[0], part="drive")
    written = tomllib.loads(report["text"])["drive"]
    assert written["module"][1]["position"] == pytest.approx([0.3, -0.3], rel=0.01)
    assert "rolling_diameter" not in written
    assert any(each.startswith("[fit.module-spacing]") for each in report["warnings"])


def test_a_late_and_noisy_camera_measures_the_wheels_unless_it_is_too_noisy(tmp_path):
    entries, poses = practice(swerve(rolling_diameter=0.097), 20)
    model, log = read(tmp_path, swerve(), entries)
    part, chance = parts.DrivePart(model), np.random.default_rng(1)
    found = []
    for noise in (0.02, 1.0):
        seen = Series(log.battery.time + 0.1, poses + chance.normal(0, noise, poses.shape), "")
        logs = [dataclasses.replace(log, vision=[seen])]
        found.append(measuring.rolling_diameter(part, selection.runs_in(logs, part), logs))
    assert found[0][0] == pytest.approx(0.097, rel=0.015) and found[1] is None


@pytest.mark.parametrize(("latency", "window"), [(0.0, 0.0), (0.013, 0.0), (0.14, 0.25)])
def test_a_sensors_filter_delays_and_shrinks_a_wave_as_the_closed_form_says(latency, window):
    time, rate = np.arange(400) * 0.005, 6.0
    expected = np.sinc(rate * window / math.tau) * np.sin(rate * (time - latency))
    found = sampling.sensed(np.sin(rate * time), latency, window, 0.005)
    assert found[60:-1] == pytest.approx(expected[60:-1], abs=0.007)


def test_a_mecanums_odometry_is_wpilibs():
    corners = {name: {"motors": [f"pwm:{n}"]} for n, name in enumerate(CORNERS)}
    drive = {key: value for key, value in ROBOT["drive"].items() if key not in ("left", "right")}
    model = validate(Model, ROBOT | {"drive": drive | corners | {"type": "mecanum"}}, None)
    peer = MecanumDriveKinematics(*(Translation2d(0.3 * x, 0.28 * y) for x, y in CORNERS.values()))
    theirs = peer.toChassisSpeeds(MecanumDriveWheelSpeeds(1.0, -0.4, 2.0, 0.3))
    ours = odometry.chassis_speeds(model.drive, np.array([[1.0, -0.4, 2.0, 0.3]]), None)
    assert ours[0] == pytest.approx([theirs.vx, theirs.vy, theirs.omega])


def test_holding_every_key_changes_nothing(tmp_path):
    table = changed(ROBOT, mechanism=[SHOOTER])
    keys = "friction latency velocity_window inertia gearing damping efficiency motor_resistance"
    entries = short_routine(table, "shooter").entries("shooter")
    report = fit(tmp_path, table, entries, hold=[*keys.split(), "voltage", "resistance", "droop"])
    assert report["parameters"] == {} and tomllib.loads(report["text"]) == table


def before_a_wall(distance):
    recorder = Recorder(ROBOT, noise=0.003)
    world = recorder.rig.world
    world.add_shape(None, Box((0.2, 4, 1)), (distance + 0.525, 0, 0.5))
    recorder.motors = world.store.scene.motors
    return recorder


def test_a_push_against_a_wall_is_left_out_of_a_match_and_ends_a_test(tmp_path):
    match, test = before_a_wall(2.5), before_a_wall(2.5)
    match.drive("", lambda t: 5 * math.sin(2 * t), 4 * math.pi)
    match.drive("", lambda _: 4, 4)
    test.drive("dynamic-forward", lambda _: 5, 3)
    for recorder, names in (match, NAMES), (test, "drive"):
        model, log = read(tmp_path, ROBOT, recorder.entries(names))
        runs = selection.runs_in([log], parts.DrivePart(model))
        hit = next(time for time, *_, sides in recorder.rows if sides[0][1] > 2.49)
        assert hit - 0.5 < max(run.start + run.seconds for run in runs) < hit + 0.05
        assert sum(run.seconds for run in runs) > hit - 2.5


def test_a_battery_runs_down_by_its_droop_for_each_amp_hour():
    rig = Rig(changed(ROBOT, battery={"voltage": 12.5, "droop": "600 mV/Ah"}))
    rig.duty(0.5, 0)
    rig.duty(-0.5, 1)
    charge = 0.0
    for _ in range(400):
        rig.run(0.005)
        charge += rig.robot.battery.current * 0.005 / 3600
    assert 12.5 - rig.robot.battery.open_voltage == pytest.approx(0.6 * charge) and charge > 0.001


@pytest.mark.parametrize("droop", [0.0, 0.8])
def test_a_long_drive_shows_the_droop_only_if_there_is_one(droop, tmp_path):
    recorder = Recorder(changed(ROBOT, battery={"resistance": 0.014, "droop": droop}), noise=0.003)
    recorder.drive("", lambda t: 9 * math.sin(3 * t), 60)
    model, log = read(tmp_path, ROBOT, recorder.entries(NAMES))
    drain = battery.drain_in([log], [parts.DrivePart(model)])
    found = battery.fit_battery(drain, model, battery.parameters(model)).values
    truth = {"voltage": 12.4, "resistance": 0.014} | ({"droop": droop} if droop else {})
    assert {each.key: found[each] for each in found} == pytest.approx(truth, rel=0.04)


def short_routine(table, part="drive"):
    return Recorder(table, part, noise=0.003).routine(ramp=3, step=4, seconds=(1.5, 0.7))


def test_neos_that_are_stronger_than_rated_dont_make_the_robot_light(tmp_path):
    guess = changed(ROBOT, drive={"motor": "NEO"})
    entries = short_routine(changed(guess, drive={"motor_resistance": 0.05})).entries("drive")
    report = fit(tmp_path, guess, entries)
    assert values(report)["drive.motor_resistance"] == pytest.approx(0.05, rel=0.03)
    assert report["undetermined"]["chassis.mass"]["confounded_with"] == ["drive.motor_resistance"]


def test_a_robot_on_blocks_is_never_written(tmp_path):
    entries = short_routine(changed(ROBOT, chassis={"mass": 1})).entries("drive")
    report = fit(tmp_path, ROBOT, entries)
    assert not report["passed"] and "on blocks" in "".join(report["warnings"])


def test_one_command_fits_every_part_and_leaves_out_one_that_fails(tmp_path):
    table = changed(ROBOT, mechanism=[SHOOTER, SHOOTER | {"name": "feeder", "motors": ["pwm:6"]}])
    true = changed(table, drive={"friction": 2})
    true["mechanism"] = [each | {"inertia": 0.003} for each in table["mechanism"]]
    entries = {}
    for part in ("shooter", "feeder", "drive"):
        entries |= short_routine(true, part).entries(part)
    for role in ("position", "velocity"):  # game pieces load the feeder in its forward tests
        signal = entries[f"{role}-left-feeder"][1]
        signal *= np.where(entries["velocity-left-feeder"][1] > 0, 0.55, 1)
    del entries["position-left-feeder"]
    report = fit(tmp_path, table, entries)
    passed = {part["part"]: part["passed"] for part in report["parts"]}
    assert (passed["drive"], passed["shooter"], passed["feeder"]) == (True, True, False)
    written = tomlkit.loads(report["text"]).unwrap()
    assert written["drive"]["friction"] == pytest.approx(2, rel=0.05)
    assert written["mechanism"][0]["inertia"] == pytest.approx(0.003, rel=0.05)
    assert written["mechanism"][1] == table["mechanism"][1]
    keys = [key for each in written["fitted"] for key in each["keys"]]
    assert "shooter.inertia" in keys and not any("feeder" in key for key in keys)
