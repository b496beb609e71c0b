"""What halsim_ws hides of a SPARK: its leader and its gains, as `[[code.spark]]` tables."""

import math
import re
from dataclasses import dataclass
from typing import Any

from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import SPARKS, kind_of, sibling
from frcsim_bridge.wire import Control
from frcsim_py.workflows.discovery.dimensions import Evidence
from frcsim_py.workflows.discovery.layout import Axis, Layout, Module, Sensor

FREE_SPEED = 5676  # RPM, of a NEO at 12 V
USUAL_SPACING = 0.6  # m
COPY = "GUESS: copy it from the code"
CORNERS = {
    "front_?left": (1, 1),
    "front_?right": (1, -1),
    "(back|rear)_?left": (-1, 1),
    "(back|rear)_?right": (-1, -1),
}


@dataclass(frozen=True)
class Table:
    devices: list[str]
    keys: dict[str, Any]
    source: str


def is_spark(device: str) -> bool:
    return kind_of(device) in SPARKS


def _named(constants: dict[str, float], devices: Details, *patterns: str) -> list[str]:
    """The SPARKs whose CAN id is a constant with all of these in its name."""
    numbers = {
        f"{value:g}"
        for name, value in constants.items()
        if all(re.search(each, name.rpartition(".")[2].lower()) for each in (*patterns, "id|port"))
    }
    return [name for name in devices if is_spark(name) and name.partition(":")[2] in numbers]


def place_followers(layout: Layout, constants: dict[str, float], devices: Details) -> list[Table]:
    """A follower gets no commands. One that is named for a side is taken to follow that side."""
    tables = []
    for side, axis in layout.sides.items():
        leader, inverted = next(iter(axis.motors.items()))
        named = _named(constants, devices, *side.split("_"), "follow|slave|drive|back|rear|front")
        for name in named if is_spark(leader) else ():
            if "control" not in devices[name] and name not in layout.devices():
                axis.motors[name] = inverted
                tables.append(Table([name], {"follows": leader}, "GUESS, from its id's name"))
    return tables


def _units_per_turn(details: dict[str, Any]) -> float:
    """How many of the code's units make one turn of a module.

    Real gearings are 6 to 100, so a motor's conversion factor gives its unit away.
    """
    if "absolute" in details:
        return float(details["absolute"]["factor"])
    factor = abs(details["position_factor"])
    return 360.0 if factor > 2 else math.tau if 0.06 < factor != 1 else 1.0


def _module(position: tuple[float, float], drive: str, steer: str, driving: Details) -> Module:
    module = Module(position, Axis({drive: False}), Axis({steer: False}))
    if absolute := driving[steer].get("absolute"):
        # The code is asking for forwards, so its setpoint is the reading there, or half a turn off.
        ahead = driving[steer]["setpoint"] / absolute["factor"] + 0.5 * (
            driving[drive]["setpoint"] < 0
        )
        sign = -1.0 if absolute["inverted"] else 1.0
        offset = math.remainder(absolute["zero"] + sign * ahead, 1.0) * math.tau
        module.steer.encoder = Sensor(sibling(steer, "spark_absolute"), sign, offset)
    return module


def find_named_swerve(constants: dict[str, float], driving: Details) -> Layout | None:
    """One like REV's template: ids named for their corners, and loops on the SPARKs.

    `driving` are the devices while the stick is held forwards.
    """
    evidence = Evidence(constants, [])
    length, width = (
        next((each.value for each in evidence.spacings(name)), USUAL_SPACING)
        for name in ("wheelbase", "track_width")
    )
    layout = Layout("swerve", "the names of the SPARKs' ids")
    if not (evidence.spacings("wheelbase") and evidence.spacings("track_width")):
        layout.source += "; the modules' positions are a GUESS"
    for corner, (x, y) in CORNERS.items():
        drives = _named(constants, driving, corner, "driv")
        drives = [name for name in drives if driving[name].get("setpoint")]
        steers = _named(constants, driving, corner, "turn|steer|angle|azimuth")
        steers = [name for name in steers if driving[name].get("control") == Control.POSITION]
        if len(drives) != 1 or len(steers) != 1:
            return None
        layout.modules.append(
            _module((x * length / 2, y * width / 2), drives[0], steers[0], driving)
        )
    steering = driving[steers[0]]
    if "absolute" not in steering and steering["position_factor"]:
        layout.stated["steer_gearing"] = _units_per_turn(steering) / abs(
            steering["position_factor"]
        )
    return layout


def note_scales(layout: Layout, devices: Details) -> None:
    """A wheel's conversion factor is metres per turn of its motor, if it isn't the default."""
    for axis in layout.wheels():
        factor = devices[next(iter(axis.motors))].get("position_factor", 1.0)
        if axis.rotor_slope is None and axis.encoder is None and factor != 1:
            axis.rotor_slope = factor / math.tau


def guess_gains(layout: Layout, devices: Details) -> list[Table]:
    """Gains that drive a usual robot, in the code's units. Equal ones share a table."""
    tables: list[Table] = []
    for axis in layout.axes():
        for name in filter(is_spark, axis.motors):
            details, keys = devices[name], {}
            if details.get("control") == Control.VELOCITY and details["velocity_factor"]:
                top_speed = FREE_SPEED * abs(details["velocity_factor"])
                keys = {"current_limit": 50, "kv": 12 / top_speed, "p": 0.5 / top_speed}
            elif details.get("control") == Control.POSITION:
                turn = _units_per_turn(details)
                keys = {"current_limit": 20, "p": math.tau / turn, "position_wrapping": [0, turn]}
                keys |= {"feedback_sensor": "absolute"} if "absolute" in details else {}
            if same := [table for table in tables if table.keys == keys]:
                same[0].devices.append(name)
            elif keys:
                tables.append(Table([name], keys, COPY))
    return tables
