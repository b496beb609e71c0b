"""The sensors' stage, against closed forms and a true 1 kHz loop."""

import math
import random
from collections import deque

import numpy as np
import pytest
from wpimath.system.plant import DCMotor

from frcsim_bridge.settings import CodeSettings
from frcsim_bridge.wire import Control
from frcsim_py import World
from frcsim_py.errors import SimulationError
from frcsim_py.physics.controller import SETTINGS
from support import LOSSLESS, TANK, Rig, changed

NEO, SPARK = DCMotor.NEO(1), "sparkmax:5"
HALL = {"counts_per_turn": 42, "speed_filter": {"period": 0.032, "window": 0.032, "depth": 8}}
QUADRATURE = {"speed_filter": {"period": 0.001, "window": 0.1, "depth": 64}}
SHORT = {"speed_filter": {"period": 0.001, "window": 0.01, "depth": 3}}


def spindle(sampling, settings=(), step=0.005, mechanism=(), **model):
    """One lossless NEO on a flywheel, behind a controller whose units are rotor radians."""
    wheel = {"name": "it", "type": "flywheel", "motor": "NEO", "motors": [SPARK]}
    wheel |= {"inertia": 5e-4, "neutral": "coast", **LOSSLESS, **dict(mechanism)}
    rig = Rig(changed(TANK, mechanism=[wheel], **model), step)
    rig.robot.chassis.inertia = 1e9  # so that the flywheel's reaction doesn't rock it
    rig.robot.harness.configure({SPARK: {"sensor": SPARK, "sampling": sampling, **dict(settings)}})
    return rig


def speed_up(rig, acceleration=100):
    """With the motor coasting, a steady torque gives angle = ½·a·t²."""
    rig.mechanisms["it"].effort = 5e-4 * acceleration


def trace(rig, seconds, device, *readings):
    """The time, and each of these readings, after every step."""
    rows = []
    for _ in range(round(seconds / rig.world.step_size)):
        rig.world.step()
        rows.append([rig.world.time, *map(rig.read(device).get, readings)])
    return np.array(rows).T


@pytest.mark.parametrize("step", [0.005, 0.001])
def test_a_filtered_speed_is_late_by_half_of_all_that_it_averages(step, within):
    chance = random.Random(1)
    filters = [(32, 32, 8), (1, 100, 64), (1, 1, 128), (8, 8, 1), (64, 64, 8)]
    filters += [(1, chance.randint(1, 100), chance.randint(1, 64)) for _ in range(3)]
    for period, window, depth in filters:
        speed_filter = {"period": period / 1e3, "window": window / 1e3, "depth": depth}
        rig = spindle({"speed_filter": speed_filter}, step=step)
        speed_up(rig)
        rig.run(0.6)
        times, speeds = trace(rig, 0.1, SPARK, "speed")
        measured_at = np.round(times * 1e3) // period * period
        expected = 100 * (measured_at - (window + (depth - 1) * period) / 2) / 1e3
        within("Filtered speed against its closed form, rad/s", abs(speeds - expected).max(), 1e-3)


def test_a_filter_can_be_changed_at_speed():
    rig = spindle(QUADRATURE)
    speed_up(rig)
    rig.run(1)
    rig.robot.harness.configure({SPARK: {"sampling": SHORT}})
    times, speeds = trace(rig, 0.1, SPARK, "speed")
    assert speeds == pytest.approx(100 * (times - 0.006), abs=1e-3)


def test_an_angle_moves_in_counts_and_a_stopped_shaft_reads_exactly_no_speed():
    rig = spindle(HALL)
    speed_up(rig)
    times, angles = trace(rig, 1, SPARK, "angle")
    count = math.tau / 42
    assert angles == pytest.approx(np.round(50 * times**2 / count) * count, abs=1e-9)
    rig.mechanisms["it"].effort = rig.mechanisms["it"].speed = 0
    assert trace(rig, 0.3, SPARK, "speed")[1][[0, -1]].tolist() == [pytest.approx(85, abs=3), 0]


@pytest.mark.parametrize(("period", "delay"), [(20, 0), (100, 0), (10, 15), (500, 5)])
def test_a_report_holds_for_its_period_and_arrives_after_the_delay(period, delay):
    rig = spindle({"periods": {"angle": period / 1e3}}, sensors={"can_delay": f"{delay} ms"})
    speed_up(rig)
    times, angles, speeds = trace(rig, 1.5, SPARK, "angle", "speed")
    sent = (np.round(times * 1e3) - period / 2) // period * period + period / 2 - delay
    assert angles == pytest.approx(50 * (sent.clip(0) / 1e3) ** 2, abs=1e-6)
    assert speeds == pytest.approx(100 * times)  # it was given no period


def test_a_plugged_in_sensor_takes_the_codes_sampling_under_the_models():
    encoder = {"device": "spark_absolute:5", "offset": 1, "counts_per_turn": 8}
    sampling = QUADRATURE | {"counts_per_turn": 4096}
    plugged_in = {"spark_absolute:5": sampling, "spark_analog:5": sampling}
    rig = spindle({}, {"plugged_in": plugged_in}, mechanism={"encoder": encoder})
    speed_up(rig)
    times, angles, speeds = trace(rig, 1, "spark_absolute:5", "angle", "speed")
    assert angles == pytest.approx(1 + np.round(50 * times**2 / (math.tau / 8)) * math.tau / 8)
    assert speeds[-1] == pytest.approx(100 * (1 - 0.0815), abs=1)


def sampled_velocity_loop(gain, inertia, counts_per_turn, speed_filter):
    """The true speed at each tick of a 1 kHz loop that aims for 300 rad/s, on an exact motor."""
    period, window = (round(speed_filter[key] * 1e3) for key in ("period", "window"))
    counts, changes = deque([0] * (window + 1), window + 1), deque(maxlen=speed_filter["depth"])
    rate, count = NEO.Kt / (NEO.Kv * NEO.R * inertia), math.tau / counts_per_turn
    angle, speed, speeds = 0.0, 0.0, []
    for tick in range(3000):
        counts.append(round(angle / count))
        if tick % period == 0:
            changes.append((counts[-1] - counts[0]) * count / speed_filter["window"])
        error = 300 - sum(changes) / speed_filter["depth"]
        final = NEO.Kv * np.clip(12 * gain * error + 300 / NEO.Kv, -12, 12)
        angle += final * 1e-3 + (speed - final) * -math.expm1(-rate * 1e-3) / rate
        speeds.append(speed := final + (speed - final) * math.exp(-rate * 1e-3))
    return np.array(speeds)


@pytest.mark.parametrize(
    ("gain", "sampling", "swings"),
    [
        (0.01, HALL, True),
        (0.001, HALL, False),
        (0.02, SHORT | {"counts_per_turn": 7168}, False),
        (0.02, QUADRATURE | {"counts_per_turn": 7168}, True),
    ],
)
def test_a_velocity_loop_swings_just_where_a_true_1_khz_loop_does(gain, sampling, swings, within):
    rig = spindle(sampling, {"proportional": gain, "velocity_volts": 1 / NEO.Kv})
    rig.run(0.16)  # disabled first, as a robot is, for a whole number of every filter's periods
    rig.ports[SPARK].command([Control.VELOCITY, 300, 0])
    speeds = [(rig.world.step(), rig.mechanisms["it"].speed)[1] for _ in range(600)]
    reference = sampled_velocity_loop(gain, 5e-4, **sampling)[4::5]
    assert (np.ptp(speeds[400:]) > 200) if swings else (np.ptp(speeds[400:]) < 10)
    error = abs(speeds - reference).max() / 300
    within("Onboard velocity loop on a late speed, against a 1 kHz loop", error, 0.02)


def test_one_key_makes_every_sensor_exact_and_instant():
    sampling = HALL | {"periods": {"angle": 0.1, "speed": 0.1}}
    loop = {"proportional": 0.01, "velocity_volts": 1 / NEO.Kv}
    rig = spindle(sampling, loop, sensors={"ideal": True}, gyro={"device": "navx"})
    rig.ports[SPARK].command([Control.VELOCITY, 300, 0])
    rig.run(1)
    link, readings = rig.mechanisms["it"], rig.read(SPARK)
    assert (readings["angle"], readings["speed"]) == (link.coordinate, pytest.approx(300))
    rig.robot.chassis.angular_velocity = (0, 0, -1)
    rig.run(0.1)
    yaw = rig.read("navx:4")["yaw"]
    assert yaw < -0.09 and math.remainder(
        yaw - rig.robot.planar_pose()[2], math.tau
    ) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("gyro", "code_period", "late"),
    [
        ({"device": "navx:4"}, None, 0.03),
        ({"device": "navx:4"}, 0.005, 0.02),
        ({"device": "navx:4", "delay": "40 ms", "period": "10 ms"}, 0.1, 0.045),
        ({"device": "adis16470:0"}, None, 0.01),
        ({"device": "adxrs450:0"}, None, 0.005),
        ({"device": "pigeon2:1"}, None, 0),
    ],
)
def test_a_gyro_is_late_by_its_delay_and_half_its_period(gyro, code_period, late):
    rig, device = Rig(changed(TANK, gyro=gyro)), gyro["device"]
    if code_period:
        rig.robot.harness.configure({device: {"sampling": {"periods": {"yaw": code_period}}}})
    rig.duty(-0.7, 0, 1), rig.duty(0.7, 2, 3)
    truth, seen = [], []
    for _ in range(400):
        rig.world.step()
        truth.append(rig.robot.planar_pose()[2]), seen.append(rig.read(device)["yaw"])
    truth, loops = np.unwrap(truth), np.arange(199, 400, 4)  # where a 20 ms loop reads it
    ages = (truth - seen)[loops] / np.gradient(truth, 0.005)[loops]
    assert abs(truth[-1]) > 3 and ages.mean() == pytest.approx(late, abs=0.001)


def test_a_gyro_reports_a_jolt_that_falls_between_its_reports():
    rig = Rig(changed(TANK, gyro={"device": "navx"}), friction=0)
    rig.run(0.5)
    rig.robot.chassis.velocity += (1, 0, 0)
    assert trace(rig, 0.1, "navx:4", "acceleration_x")[1].sum() * 0.005 == pytest.approx(
        rig.robot.chassis.velocity[0], abs=0.05
    )


def test_a_saved_world_keeps_its_filters_and_its_noise(tmp_path):
    rig = spindle(HALL, {"proportional": 0.01})
    rig.ports[SPARK].encoder.add_noise(0.05, 7)
    rig.ports[SPARK].command([Control.VELOCITY, 300, 0])
    rig.run(0.315)
    rig.world.save(tmp_path / "world.json")
    twin = World.load(tmp_path / "world.json")
    rig.run(0.5), twin.step(100)
    assert twin.state_hash == rig.world.state_hash
    assert rig.mechanisms["it"].coordinate > 10


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"proportonal": 1}, "proportonal"),
        ({"sampling": {"counts": 42}}, "counts"),
        ({"sampling": {"periods": {"velocity": 1}}}, "velocity"),
        ({"sampling": {"speed_filter": {"period": 1, "window": 1}}}, "depth"),
    ],
)
def test_a_misspelt_setting_is_an_error_that_names_it(settings, named):
    with pytest.raises(SimulationError, match=f"{SPARK}.*{named}"):
        spindle({}, settings)


def test_every_setting_of_the_controller_is_declared():
    assert set(SETTINGS) < CodeSettings.__optional_keys__


def test_any_sampling_keeps_the_readings_finite():
    chance = random.Random(2)
    odd = [0, -1, 1e-30, 1e-4, 0.02, 7, 1e30, math.inf, math.nan]
    rig = spindle({})
    rig.ports[SPARK].command([Control.VELOCITY, 300, 0])
    for _ in range(200):
        period, window, counts, report = chance.choices(odd, k=4)
        depth = chance.choice([-5, 0, 1, 64, 10**30])
        sampling = {"speed_filter": {"period": period, "window": window, "depth": depth}}
        sampling |= {"counts_per_turn": counts, "periods": {"speed": report}}
        loop = {"sensor": SPARK, "proportional": 0.01, "sampling": sampling}
        rig.robot.harness.configure({SPARK: loop})
        rig.run(0.02)
        assert np.isfinite(rig.robot.harness.read()).all(), sampling
    assert rig.mechanisms["it"].coordinate > 1
