"""A mechanism's motors that fight each other, and sensors that make its loop run away."""

from collections.abc import Iterator
from itertools import combinations

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.robot.driven_joints import joints_of
from frcsim_py.robot.model import Model
from frcsim_py.workflows.discovery.checking.finding import Finding
from frcsim_py.workflows.discovery.probe import ANSWER_VOLTS
from frcsim_py.workflows.discovery.survey import Survey


def _fights(found: Survey, motors: dict[str, bool], a: str, b: str) -> bool:
    """Whether `a` and `b` push their joint in opposite ways. If one follows, it is `b`."""
    opposed = motors[a] != motors[b]
    details = found.devices.get(b, {})
    if details.get("leader") == a and kind_of(b).startswith("spark"):
        return bool(details["opposed"] != opposed)
    products = [
        trial[a] * trial[b] * (-1 if opposed else 1)
        for trial in found.volts
        if min(abs(trial.get(a, 0.0)), abs(trial.get(b, 0.0))) > ANSWER_VOLTS
    ]
    if not products and details.get("leader") == a:
        return bool(details["opposed"] != opposed)
    return bool(products) and max(products) < 0


def check_mechanisms(model: Model, found: Survey) -> Iterator[Finding]:
    for joint in joints_of(model):
        if joint.job != "mechanism":
            continue
        motors = joint.motors()
        for pair in combinations(motors, 2):
            first_follows = found.devices.get(pair[0], {}).get("leader") == pair[1]
            a, b = pair[::-1] if first_follows else pair
            if _fights(found, motors, a, b):
                cure = "Reverse one of them in the code."
                yield Finding("motor.fighting", b, f"It fights {a} on {joint.label}. {cure}")
        for motor, inverted in motors.items():
            details = found.devices.get(motor, {})
            encoder = joint.encoders().get(details.get("sensor", ""))
            if encoder is not None and details["sensor_opposed"] != (inverted != encoder.inverted):
                cause = f"It counts down as {motor} drives forwards, so their loop runs away."
                yield Finding(
                    "sensor.backwards",
                    details["sensor"],
                    f"{cause} Reverse one of them in the code.",
                )
