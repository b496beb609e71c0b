"""Faults and variations, against closed forms."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from frcsim_bridge.wire import Control, Mode
from frcsim_py.errors import InputError
from frcsim_py.session import faults, variation
from sessions import SENSING_TOML, held_session
from support import TANK_TOML, G

ANGLE, SPEED, YAW, TURNED, RATE = 4, 5, 12, 15, 18  # among SENSING_TOML's readings
TURRET = """
[[mechanism]]
name = "turret"
type = "turret"
motor = "NEO"
motors = ["sparkmax:5"]
gearing = 20
inertia = 0.05
mass = 2
"""


def booted(folder, duties=(0, 0), model=SENSING_TOML, **settings):
    session = held_session(folder, duties, model, **{"field": "open"} | settings)
    session.boot()
    return session, session.players[0]


def test_a_dead_motor_neither_drives_nor_brakes(tmp_path):
    session, player = booted(tmp_path, (0.5, 0.5))
    session.apply(faults.KillMotor(0, " PWM: 0"))
    session.play(Mode.TELEOP, 1)
    dead, live = player.robot.harness.motors.column("current")
    assert abs(dead) < 1e-6 and live > 5
    assert player.latest.numbers[SPEED] > 1 and player.robot.planar_pose()[2] > 0


def test_a_frozen_encoder_holds_its_reading_while_the_wheel_turns(tmp_path):
    session, player = booted(tmp_path, (0.5, 0.5))
    session.play(Mode.TELEOP, 0.5)
    wheel = player.robot.wheels[0][0]
    angle = wheel.coordinate
    session.apply(faults.FreezeEncoder(0, "encoder:0"))
    session.play(Mode.TELEOP, 0.5)
    assert player.latest.numbers[ANGLE : SPEED + 1] == [angle, 0] and wheel.coordinate > angle + 5


@pytest.mark.parametrize("frozen", ["never", "before its settings", "after its settings"])
def test_an_onboard_loop_runs_away_on_a_frozen_encoder(tmp_path, frozen):
    session, player = booted(tmp_path, (0, 0, Control.POSITION, 20, 0), TANK_TOML + TURRET)
    loop = {"sensor": "sparkmax:5", "position_scale": 1, "proportional": 0.02}
    for moment in ("before its settings", "after its settings"):
        if moment == frozen:
            session.apply(faults.FreezeEncoder(0, "sparkmax:5"))
        if moment == "before its settings":
            player.link.events = {"settings": {"sparkmax:5": loop}}
            session.advance(0.02)
    session.play(Mode.TELEOP, 1)
    angle = player.robot.mechanisms["turret"].coordinate
    assert angle == pytest.approx(1, abs=0.05) if frozen == "never" else angle > 5


def test_an_onboard_loop_sees_the_noise_that_the_code_sees(tmp_path):
    session, player = booted(tmp_path, (0, 0, Control.VELOCITY, 300, 0), TANK_TOML + TURRET)
    player.link.events = {
        "settings": {"sparkmax:5": {"sensor": "sparkmax:5", "proportional": 1e-3}}
    }
    session.play(Mode.TELEOP, 1)
    session.apply(faults.AddNoise(0, 0.05, 0, seed=1))
    volts = []
    session.observers.append(lambda _: volts.append(player.robot.harness.motors[2].voltage))
    session.advance(6)
    speed = 20 * player.robot.mechanisms["turret"].speed
    assert np.std(volts) == pytest.approx(12.6 * 1e-3 * 0.05 * speed, rel=0.15)


def test_a_beam_break_on_a_limit_switchs_input_stops_the_motor(tmp_path):
    switch = {"device": "spark_forward_limit:5", "blocks_when_high": False}
    hopper = "[hopper]\ncapacity = 1\npreload = 1\n"
    hopper += f'sensors = [{{ device = "{switch["device"]}" }}]'
    duties = (0, 0, Control.DUTY, 0.2, 0)
    session, player = booted(tmp_path, duties, TANK_TOML + TURRET + hopper, field="rebuilt")
    player.link.events = {"settings": {"sparkmax:5": {"forward_switch": switch}}}
    session.play(Mode.TELEOP, 0.1)
    assert player.robot.harness.motors[2].duty == 0
    player.robot.hopper.held.clear()
    session.advance(0.02)
    assert player.robot.harness.motors[2].duty == pytest.approx(0.2)


def test_gyro_drift_adds_up_and_noise_has_its_deviation(tmp_path):
    session, player = booted(tmp_path, (0.5, 0.5))
    session.play(Mode.TELEOP, 2)
    session.apply(faults.DriftGyro(0, 0.1))
    session.play(Mode.TELEOP, 1.02)
    numbers = player.latest.numbers
    assert [numbers[YAW], numbers[TURNED], numbers[RATE]] == pytest.approx([0.1] * 3, abs=1e-3)
    session.apply(faults.DriftGyro(0, -0.1))
    session.apply(faults.AddNoise(0, 0.05, 0.01, seed=1))
    frames = []
    session.observers.append(lambda _: frames.append(player.latest.numbers))
    session.play(Mode.TELEOP, 10)
    speeds, yaws = np.array(frames)[:, [SPEED, YAW]].T
    assert [speeds.std() / speeds.mean(), yaws.std()] == pytest.approx([0.05, 0.01], rel=0.1)


def test_a_weak_battery_follows_ohms_law(tmp_path):
    session, player = booted(tmp_path, (0.3, -0.3))
    session.apply(faults.SetBattery(0, 11.5, 0.04))
    session.play(Mode.TELEOP, 0.1)
    battery = player.robot.battery
    assert battery.current > 5 and battery.voltage == pytest.approx(11.5 - 0.04 * battery.current)


def test_a_sideways_shove_skids_as_far_as_the_varied_friction_allows(tmp_path):
    session, player = booted(tmp_path)
    session.apply(variation.ScaleFriction(0, 0.5))
    session.apply(variation.ScaleMass(0, 1.2))
    session.advance(0.5)
    session.apply(faults.Shove(0, 0, 3, 0))
    session.advance(1)
    assert player.robot.planar_pose()[1] - 4 == pytest.approx(3**2 / (2 * 0.55 * G), rel=0.02)
    assert 1 / player.robot.chassis.inverse_mass == pytest.approx(60)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ((3, 4, math.pi / 2), (2.9, 3.8, math.pi / 2 + 0.3)),
        ((0.425, 4, 0), (0.425, 4.1, 0)),
        ((0.675, 4, 0), (0.425 * math.cos(0.3) + 0.4 * math.sin(0.3), 4.1, 0.3)),
    ],
)
def test_a_misplaced_robot_is_off_from_where_autonomous_puts_it(tmp_path, start, expected):
    session, player = booted(tmp_path, field="empty")
    session.apply(variation.Misplace(0, -0.2, 0.1, 0.3))
    assert player.robot.planar_pose() == pytest.approx((1.8, 4.1, 0.3), abs=1e-3)
    player.link.events = {"pose_reset": {"pose": start, "line": ""}}
    session.play(Mode.AUTONOMOUS, 0.04)
    assert player.robot.planar_pose() == pytest.approx(expected, abs=1e-3)
    assert player.latest.numbers[YAW] == pytest.approx(0, abs=1e-3)


def test_scattered_balls_move_within_the_distance_and_never_overlap(tmp_path):
    session, _ = booted(tmp_path, field="rebuilt")
    pieces = session.game.pieces
    before, free = pieces.positions().copy(), pieces.free.copy()
    session.apply(variation.ScatterPieces(0.1, seed=2))
    moves = np.abs(pieces.positions() - before)[free].max(axis=1)
    assert moves.max() <= 0.1 and (moves > 0).mean() > 0.8 and (pieces.free == free).all()
    assert pdist(pieces.positions()[free]).min() >= 0.15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (faults.KillMotor(0, "pwm:7"), 'no motor "pwm:7". Did you mean "pwm:'),
        (faults.FreezeEncoder(0, "pwm:0"), 'no encoder "pwm:0"'),
        (faults.DriftGyro(0, 0.1), "The model has none"),
        (faults.SetBattery(0, 11, -1), "value.negative"),
        (faults.Shove(0, 1e9, 0, 0), "value.out-of-range"),
    ],
)
def test_a_fault_that_cannot_be_is_refused_by_name(tmp_path, change, message):
    session, player = booted(tmp_path, model=TANK_TOML)
    with pytest.raises(InputError, match=message):
        session.apply(change)
    assert player.robot.battery.open_voltage == 12.6


def test_a_motor_is_found_on_a_bus_whose_name_has_a_space(tmp_path):
    name = "talonfx:5@Default Name"
    model = TANK_TOML + TURRET.replace("sparkmax:5", name)
    session = held_session(tmp_path, model=model, field="open")
    session.apply(faults.KillMotor(0, name))
    resistances = session.players[0].robot.harness.motors.column("resistance")
    assert (resistances == faults.OPEN_CIRCUIT).tolist() == [False, False, True]
