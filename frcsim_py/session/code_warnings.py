"""Warnings about a robot's code: signs of a simulation of its own, and gains in the wrong unit."""

from collections.abc import Iterator, Mapping, Sequence

from frcsim_py.robot.motor_ports import OnboardPort
from frcsim_py.robot.robot import Robot

STEADY_RESETS = 25  # frames with a reset of the pose: no routine needs this many
DUTY_FOR_VOLTS = (0.06, 0.125)  # a kV this small, as a share of the motor's, was meant as duty
REAL_ROBOT_CURE = (
    "Set real_robot = true under [code] in the model, so that it skips its own simulation."
)


def _no_motors(robot: Robot, never_made: Sequence[str]) -> Iterator[str]:
    keys = robot.harness.keys
    drive_motors = {
        name for name, key in keys.items() if key.startswith("drive.") and key.endswith(".motors")
    }
    if drive_motors and drive_motors <= set(never_made) and not robot.model.code.real_robot:
        yield (
            "[code.no-motors] The code made none of the drive's motors; it may make them only "
            f"on a real robot. {REAL_ROBOT_CURE}"
        )


def _edited_odometry(robot: Robot, resets: Mapping[str, int]) -> Iterator[str]:
    real = robot.model.code.real_robot
    for line, count in resets.items():
        if count >= STEADY_RESETS:
            cure = "Remove that." if real else f"If that is its own simulation: {REAL_ROBOT_CURE}"
            yield (
                f"[code.edits-odometry] {line}: The code set its pose in {count} loops, so its "
                f"odometry doesn't come from the wheels alone. {cure}"
            )


def _weak_feedforwards(robot: Robot) -> Iterator[str]:
    ports = [port for port in robot.harness.ports if isinstance(port, OnboardPort)]
    low, high = DUTY_FOR_VOLTS
    if weak := [port.spec.name for port in ports if low < (port.feedforward_share() or 0) < high]:
        yield (
            f"[controller.weak-feedforward] {', '.join(weak)}: kV gives about a twelfth of "
            "the volts that the setpoint needs, so the motor runs slow. Since firmware 26, "
            "REV's kV and velocityFF are in volts, not duty cycle: multiply by 12. If the real "
            "SPARKs have older firmware, list them in duty_feedforward, under [code]."
        )


def code_warnings(robot: Robot, never_made: Sequence[str], resets: Mapping[str, int]) -> list[str]:
    """`resets` counts the loops in which each line of the code set the pose while enabled."""
    return [
        *_no_motors(robot, never_made),
        *_edited_odometry(robot, resets),
        *_weak_feedforwards(robot),
    ]
