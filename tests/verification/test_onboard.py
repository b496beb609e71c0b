"""The onboard controller, against closed forms, wpimath, and a true 1 kHz loop."""

import math

import numpy as np
import pytest
from wpimath.system.plant import DCMotor
from wpimath.trajectory import TrapezoidProfile

from frcsim_bridge.wire import Control
from frcsim_py import World
from frcsim_py.errors import InputError, SimulationError
from frcsim_py.physics import controller
from support import LOSSLESS, TANK, Rig, changed

NEO = DCMotor.NEO(1)
SPARKS = {"left": {"motors": ["sparkmax:1"]}, "right": {"motors": ["sparkmax:2"]}, "motor": "NEO"}


class Spindle(Rig):
    """One lossless NEO on a flywheel, behind a controller whose units are rotor radians."""

    def __init__(self, inertia, settings, step=0.005, battery=12, **mechanism):
        wheel = {"name": "it", "type": "flywheel", "motor": "NEO", "motors": ["sparkmax:5"]}
        wheel |= {"inertia": inertia, **LOSSLESS, **mechanism}
        super().__init__(changed(TANK, mechanism=[wheel], battery={"voltage": battery}), step)
        self.link, self.port = self.mechanisms["it"], self.ports["sparkmax:5"]
        self.robot.harness.configure({"sparkmax:5": {"sensor": "sparkmax:5", **settings}})
        self.world.step()  # a robot is always disabled first, which weighs its joints

    def trace(self, control, setpoint, seconds, feedforward=0):
        """Position, speed, volts and amps after each step."""
        self.port.command([control, setpoint, feedforward])
        rows = []
        for _ in range(round(seconds / self.world.step_size)):
            self.world.step()
            rows.append(list(self.read("sparkmax:5").values())[:4])
        return np.array(rows).T


def sampled_loop(inertia, gain, derivative, goal, period, seconds):
    """A PD loop that holds its volts for each period, on the motor's exact solution."""
    rate = NEO.Kt / (NEO.Kv * NEO.R * inertia)
    angle = speed = last_error = 0.0
    angles = []
    for _ in range(round(seconds / period)):
        error = goal - angle
        duty = np.clip(gain * error + derivative * (error - last_error) / period, -1, 1)
        final, last_error = 12 * duty * NEO.Kv, error
        angle += final * period + (speed - final) * -math.expm1(-rate * period) / rate
        speed = final + (speed - final) * math.exp(-rate * period)
        angles.append(angle)
    return np.array(angles)


def test_the_wire_and_the_kernel_number_the_modes_alike():
    assert all(getattr(controller, mode.name) == mode for mode in Control)


def test_a_position_step_follows_a_true_1_khz_loop(within):
    angles = Spindle(2e-4, {"proportional": 0.05}).trace(Control.POSITION, 10, 1)[0]
    reference = sampled_loop(2e-4, 0.05, 0, 10, 0.001, 1)[4::5]
    within("Onboard position step, against a 1 kHz loop", abs(angles - reference).max() / 10, 0.01)


def test_a_loop_too_stiff_for_5_ms_samples_settles_as_it_does_at_1_khz():
    inertia, gain = 2e-5, 1.5
    assert np.ptp(sampled_loop(inertia, gain, 0, 10, 0.005, 1)[-40:]) > 0.5
    assert np.ptp(sampled_loop(inertia, gain, 0, 10, 0.001, 1)[-200:]) < 1e-6
    angles = Spindle(inertia, {"proportional": gain}).trace(Control.POSITION, 10, 1)[0]
    assert abs(angles[-40:] - 10).max() < 1e-3


def test_the_derivative_gain_damps_as_in_the_sampled_loop():
    settings = {"proportional": 0.05, "derivative": 0.003}
    angles = Spindle(1e-3, settings).trace(Control.POSITION, 10, 1)[0]
    assert angles == pytest.approx(sampled_loop(1e-3, 0.05, 0.003, 10, 0.001, 1)[4::5], abs=0.1)
    assert sampled_loop(1e-3, 0.05, 0, 10, 0.001, 1).max() > angles.max() + 2


def test_a_velocity_loop_settles_where_its_gains_say():
    gain, volts_per_speed, static, setpoint = 0.002, 0.01, 0.3, 300
    settings = {"proportional": gain, "velocity_volts": volts_per_speed, "static_volts": static}
    speed = Spindle(2e-4, settings).trace(Control.VELOCITY, setpoint, 3, feedforward=0.5)[1][-1]
    # speed / Kv = 12·gain·(setpoint − speed) + the feedforwards
    volts = (12 * gain + volts_per_speed) * setpoint + static + 0.5
    assert speed == pytest.approx(volts / (1 / NEO.Kv + 12 * gain), rel=1e-6)


@pytest.mark.parametrize(
    ("zone", "limit", "reaches"), [(1e9, 1, True), (50, 1, False), (1e9, 0.1, False)]
)
def test_the_integral_removes_the_error_within_its_zone_and_limit(zone, limit, reaches):
    settings = {"integral_gain": 0.01, "integral_zone": zone, "integral_limit": limit}
    speed = Spindle(2e-4, settings).trace(Control.VELOCITY, 300, 3)[1][-1]
    stalled_at = 0 if zone < 300 else 12 * limit * NEO.Kv
    assert speed == pytest.approx(300 if reaches else stalled_at, abs=0.1)
    slow = Spindle(2e-4, settings).trace(Control.VELOCITY, 40, 3)[1][-1]  # within all three
    assert slow == pytest.approx(40, abs=0.1)


@pytest.mark.parametrize("goal", [200, -20])
def test_a_profiled_move_follows_wpimaths_trapezoid(goal, within):
    inertia, cruise, acceleration = 2e-4, 150, 400
    settings = {"cruise_velocity": cruise, "acceleration": acceleration, "proportional": 0.1}
    settings |= {"velocity_volts": 1 / NEO.Kv, "acceleration_volts": inertia * NEO.R / NEO.Kt}
    angles = Spindle(inertia, settings).trace(Control.PROFILED_POSITION, goal, 2)[0]
    profile = TrapezoidProfile(TrapezoidProfile.Constraints(cruise, acceleration))
    ends = TrapezoidProfile.State(0, 0), TrapezoidProfile.State(goal, 0)
    reference = [profile.calculate(0.005 * (step + 1), *ends).position for step in range(400)]
    error = abs(angles - reference).max() / abs(goal)
    within("Onboard profiled move, against TrapezoidProfile", error, 0.005)


def test_a_profiled_velocity_rises_at_its_acceleration():
    settings = {"acceleration": 200, "velocity_volts": 1 / NEO.Kv}
    speeds = Spindle(2e-5, settings).trace(Control.PROFILED_VELOCITY, 100, 1)[1]
    assert (speeds[79] - speeds[19]) / 0.3 == pytest.approx(200, rel=1e-3)
    assert speeds[-1] == pytest.approx(100)


def test_a_current_loop_holds_its_current():
    amps = Spindle(0.1, {"integral_gain": 0.5}).trace(Control.CURRENT, 20, 1)[3]
    assert amps[-1] == pytest.approx(20, rel=0.01)


def test_wrapping_takes_the_short_way_round():
    settings = {"proportional": 0.05, "wrap": 100, "position_span": 100}
    angles = Spindle(2e-5, settings).trace(Control.POSITION, 90, 1)[0]
    assert angles[-1] == pytest.approx(-10, abs=1e-3)


def test_compensation_gives_the_same_volts_from_any_battery():
    for battery in (11, 13):
        volts = Spindle(1e-3, {"compensation": 10}, battery=battery).trace(Control.DUTY, 0.5, 0.1)[
            2
        ]
        assert volts[-1] == pytest.approx(5)


def test_a_ramp_slews_the_output():
    volts = Spindle(1e-3, {"open_ramp": 2}).trace(Control.DUTY, 1, 0.6)[2]
    assert volts[49] - volts[29] == pytest.approx(12 * 2 * 0.1)
    assert volts[-1] == pytest.approx(12)


def test_a_soft_limit_blocks_only_its_own_direction():
    spindle = Spindle(2e-5, {"soft_high": 20, "direction": -1, "position_scale": -1})
    assert -spindle.trace(Control.DUTY, 0.1, 1)[0][-1] == pytest.approx(20, abs=0.5)
    assert spindle.trace(Control.DUTY, -0.1, 1)[0][-1] > 30


@pytest.mark.parametrize("wired_closed", [False, True])
@pytest.mark.parametrize("set_closed", [False, True])
def test_a_limit_switch_stops_the_motor_if_the_code_knows_how_it_is_wired(wired_closed, set_closed):
    switch = {"device": "spark_forward_limit:5", "at": 10, "width": 2}
    settings = {"forward_switch": {"device": switch["device"], "blocks_when_high": set_closed}}
    switches = [switch | {"normally_closed": wired_closed}]
    spindle = Spindle(2e-5, settings, range=[0, 20], limit_switches=switches)
    end = spindle.trace(Control.DUTY, 0.05, 1)[0][-1]
    assert end == pytest.approx(8 if wired_closed == set_closed else 0, abs=0.4)
    free = Spindle(2e-5, {}, range=[0, 20], limit_switches=switches)  # The code ignores it.
    assert free.trace(Control.DUTY, 0.05, 1)[0][-1] > 12


def test_a_follower_copies_its_leaders_terminals_and_a_lost_one_stays_off():
    motors = ["sparkmax:5", {"device": "sparkmax:6", "inverted": True}, "sparkmax:7"]
    spindle = Spindle(1e-3, {"direction": -1}, motors=motors)
    spindle.robot.harness.configure(
        {
            "sparkmax:6": {"leader": "sparkmax:5", "follow_direction": -1},
            "sparkmax:7": {"leader": "sparkmax:40"},
        }
    )
    for follower in ("sparkmax:6", "sparkmax:7"):
        spindle.ports[follower].command([Control.DUTY, 1, 0])
    spindle.trace(Control.DUTY, 0.5, 0.1)
    assert [spindle.read(f"sparkmax:{n}")["voltage"] for n in (5, 6, 7)] == pytest.approx(
        [-6, 6, 0]
    )


@pytest.mark.parametrize("limit", [15, 30])
def test_a_current_limit_caps_a_robots_acceleration(limit, within):
    rig = Rig(changed(TANK, drive=SPARKS | LOSSLESS | {"wheel_inertia": 0}))
    for name in ("sparkmax:1", "sparkmax:2"):
        rig.robot.harness.configure({name: {"stall_limit": limit}})
        rig.ports[name].command([Control.DUTY, 1, 0])
    rig.run(0.5)  # until it has stopped rocking on its dropped centre
    before = rig.robot.chassis_speeds()[0]
    rig.run(0.3)
    expected = 2 * NEO.Kt * limit * 8.45 / 0.0762 / 50
    error = abs((rig.robot.chassis_speeds()[0] - before) / 0.3 / expected - 1)
    within("Acceleration under a current limit", error, 0.01)


def test_stalling_with_no_limit_browns_out_and_stays_finite():
    motors = [f"sparkmax:{number}" for number in range(5, 13)]
    table = changed(TANK, battery={"voltage": 12.6, "resistance": 0.02})
    arm = {"name": "it", "type": "flywheel", "motor": "NEO", "motors": motors, "range": [0, 0.1]}
    rig = Rig(changed(table, mechanism=[arm]))
    for name in motors:
        rig.ports[name].command([Control.VOLTS, 12, 0])
    rig.run(10)
    battery = rig.robot.battery
    assert battery.brownouts > 0
    assert 0 < battery.lowest_voltage < 6.75 and 0 < battery.voltage <= 13


def test_a_saved_world_carries_on_mid_profile_bit_for_bit(tmp_path):
    settings = {"cruise_velocity": 50, "acceleration": 99, "proportional": 0.1, "integral_gain": 1}
    spindle = Spindle(2e-4, settings)
    spindle.trace(Control.PROFILED_POSITION, 100, 0.3)
    spindle.world.save(tmp_path / "world.json")
    twin = World.load(tmp_path / "world.json")
    for world in (spindle.world, twin):
        world.step(100)
    assert twin.state_hash == spindle.world.state_hash
    assert spindle.link.speed > 40

    spindle.world.store.scene.controllers[0].encoder = 999
    spindle.world.step = lambda count: None
    spindle.world.save(tmp_path / "world.json")
    with pytest.raises(InputError, match=r"load\.damaged"):
        World.load(tmp_path / "world.json")


@pytest.mark.parametrize(
    "settings",
    [{"nobody:1": {}}, {"sparkmax:5": {"wrap": "x"}}, {"sparkmax:5": {"forward_switch": 3}}],
)
def test_garbled_settings_are_a_fault_of_the_link(settings):
    with pytest.raises(SimulationError, match=r"link\.garbled"):
        Spindle(1e-3, {}).robot.harness.configure(settings)
