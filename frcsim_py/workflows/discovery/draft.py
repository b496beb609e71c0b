"""Writes frcsim.toml from a survey, with each value's source beside it."""

import math
from collections.abc import Iterable
from typing import Any

from frcsim_bridge.models.catalog import kind_of
from frcsim_bridge.models.inputs import DUTY_CYCLE_HERTZ
from frcsim_py.robot.cameras.section import MOST_CAMERAS
from frcsim_py.robot.driven_joints import corner_name
from frcsim_py.robot.model import FORMAT
from frcsim_py.robot.motors import ROTOR_INERTIAS
from frcsim_py.workflows.discovery import dimensions
from frcsim_py.workflows.discovery.dimensions import Evidence, Value, guess
from frcsim_py.workflows.discovery.layout import Axis, Layout, Sensor
from frcsim_py.workflows.discovery.lines import Lines, degrees, length, motor_list, number, one_line
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, free_machine
from frcsim_py.workflows.discovery.mechanisms.writing import MachineWriter
from frcsim_py.workflows.discovery.probe import COUNTS_PULSES
from frcsim_py.workflows.discovery.saved_gains import saved_settings
from frcsim_py.workflows.discovery.survey import Survey
from frcsim_py.workflows.discovery.tool_files import ToolFile

HEADER = (
    "This file describes the robot's hardware. `frcsim init` wrote it from the code, and each "
    "value says where it came from.\nGUESS marks a value to measure or look up.\nINFERRED marks "
    "one that makes the code's own actions work, and UNPROVEN one that no run has borne out.\n"
    "UNVERIFIED marks signs and offsets that assume the code is right. Compare them with the real "
    "robot once; after that, `frcsim check` catches a wrong change to the code."
)
BUMPER_REACH = 0.15  # m from a wheel's centre to the outside of the bumper
USUAL_CAMERA = (0.3, 0.0, 0.5), (0.0, math.radians(-15), 0.0)
USUAL_MOTORS = {
    "talonfx": "krakenX60FOC",
    "talonfxs": "minion",
    "sparkmax": "NEO",
    "sparkflex": "neoVortex",
}
# The other motors that a controller can be, if a file says so.
OTHER_MOTORS = {
    "talonfx": ("falcon500", "falcon500FOC"),
    "sparkmax": ("neoVortex",),
    "sparkflex": ("NEO",),
}


def _encoder(sensor: Sensor, per_radian: float) -> dict[str, Any]:
    """`per_radian` is what the code should read per radian of the output shaft."""
    entries: dict[str, Any] = {"device": sensor.device}
    if kind_of(sensor.device) in COUNTS_PULSES:
        entries["pulses_per_rev"] = number(dimensions.pulses_per_rev(sensor, per_radian))
    elif (gearing := dimensions.sensor_gearing(sensor, per_radian)) != 1:
        entries["gearing"] = number(gearing)
    if sensor.frequency != DUTY_CYCLE_HERTZ:
        entries["frequency"] = f"{sensor.frequency:g} Hz"
    if sensor.inverted:
        entries["inverted"] = True
    if sensor.offset is not None:
        entries["offset"] = f"{round(sensor.offset / math.tau, 4):zg} turn"
    return entries


class Draft(Lines):
    def __init__(self, found: Survey, files: list[ToolFile]) -> None:
        self.found, self.files = found, files
        self.evidence = Evidence(found.constants, files)
        super().__init__()
        self.size = 0.0, 0.0  # m: the length and width, once they are written
        self.placed = found.layout.devices() if found.layout else set()

    def _motor_type(self, device: str, for_drive: bool = False) -> tuple[str, str]:
        kind, details = kind_of(device), self.found.devices.get(device, {})
        if details.get("motor"):
            return details["motor"], "the controller's configuration"
        is_swerve = self.found.layout is not None and self.found.layout.type == "swerve"
        brushed = details.get("brushless") is False or kind in ("talonsrx", "victorspx")
        usual = "CIM" if brushed else USUAL_MOTORS.get(kind, "NEO" if is_swerve else "CIM")
        possible = (
            (usual, "miniCIM") if brushed else (usual, *OTHER_MOTORS.get(kind, ROTOR_INERTIAS))
        )
        for file in self.files if for_drive else ():
            if file.motor is not None and file.motor in possible:
                return file.motor, file.path
        mode = " in brushed mode" if details.get("brushless") is False else ""
        return usual, f"GUESS: the usual motor on a {kind}{mode}"

    def _first(self, candidates: Iterable[Value], otherwise: Value) -> Value:
        return next(iter(candidates), otherwise)

    def _spacings(self, layout: Layout | None) -> tuple[Value, Value]:
        """The wheelbase and the track width."""
        if layout is not None and layout.modules:
            x, y = (
                2 * max(abs(module.position[axis]) for module in layout.modules) for axis in (0, 1)
            )
            return Value(x, "the modules"), Value(y, "the modules")
        wheelbase, track_width = (
            Value(layout.stated[name], "the code's kinematics")
            if layout is not None and 0.1 < layout.stated.get(name, 0) < 2
            else self._first(self.evidence.spacings(name), guess(0.56, "the kit chassis"))
            for name in ("wheelbase", "track_width")
        )
        return wheelbase, track_width

    def code(self, real_robot_reasons: list[str], machine: Machine) -> None:
        modelled = self.placed | machine.devices()
        in_duty = [device for device in self.found.duty_feedforward if device in modelled]
        if self.found.real_robot or in_duty:
            self.table("code")
        if self.found.real_robot:
            source = f"in its own simulation {' and '.join(real_robot_reasons)}"
            self.key("real_robot", True, source)
        if in_duty:
            self.comment(
                "These SPARKs' kV is a twelfth of what firmware 26 needs. If they have that "
                "firmware, the real motors run slow: remove this key, and multiply each kV by 12."
            )
            self.key("duty_feedforward", in_duty, "UNVERIFIED: as on firmware 25")

    def chassis(self) -> None:
        self.table("chassis")
        masses = [mass for mass in self.evidence.from_files("mass") if 15 <= mass.value <= 80]
        self.value("mass", self._first(masses, guess(55, "kg, with battery and bumpers")))
        sizes = []
        for name, spacing in zip(
            ("length", "width"), self._spacings(self.found.layout), strict=True
        ):
            fitting = [
                size for size in self.evidence.from_files(name) if spacing.value < size.value < 2
            ]
            sizes.append(
                self._first(
                    fitting, guess(spacing.value + 2 * BUMPER_REACH, "the wheels plus bumpers")
                )
            )
        self.size = sizes[0].value, sizes[1].value
        sources = " and ".join(dict.fromkeys(size.source for size in sizes))
        self.key(
            "size",
            [number(sizes[0].value, 3), number(sizes[1].value, 3), 0.5],
            f"{sources}; the height is a GUESS",
        )
        # A yaw moment that no mass inside these bumpers could have is left to the estimate.
        box = (
            self._first(masses, Value(55, "")).value
            * (sizes[0].value ** 2 + sizes[1].value ** 2)
            / 12
        )
        for inertia in self.evidence.from_files("inertia")[:1]:
            if 0.3 * box < inertia.value < box:
                self.value("inertia", inertia)

    def gyro(self) -> None:
        sensor = self.found.layout.gyro if self.found.layout else None
        gyros = self.found.devices_in_role("gyro")
        if sensor is None and not gyros:
            return
        device = sensor.device if sensor else gyros[0]
        self.placed.add(device)
        self.table("gyro")
        self.key("device", device, self.found.devices[device].get("line", ""))
        if sensor is not None and sensor.inverted:
            source = "UNVERIFIED: the code reverses it, which is right only if it is upside down"
            self.key("inverted", True, source)

    def _axis(self, name: str, axis: Axis, per_radian: float) -> None:
        motors, inverted = motor_list(axis.motors)
        self.key(f"{name}.motors", motors)
        self.key(f"{name}.inverted", bool(inverted), "UNVERIFIED")
        if axis.encoder is not None:
            source = "UNVERIFIED" if axis.encoder.seen else "UNVERIFIED, and a GUESS from its name"
            self.key(f"{name}.encoder", _encoder(axis.encoder, per_radian), source)
        if round(math.degrees(axis.start)):
            self.key(
                f"{name}.start", degrees(axis.start, 0), "UNVERIFIED: as the code takes it to be"
            )

    def _steering(self, layout: Layout, diameter: float, gearing: float) -> None:
        steer_gearing = dimensions.steer_gearing(layout, self.evidence, diameter, gearing)
        motor, source = self._motor_type(next(iter(layout.modules[0].steer.motors)))
        if (
            source.startswith("GUESS")
            and motor in ("NEO", "neoVortex")
            and steer_gearing.value > 40
        ):
            motor, source = "NEO550", "GUESS: the usual motor behind so large a gearing"
        self.key("steer_motor", motor, source)
        self.value("steer_gearing", steer_gearing)
        if "coupling" in layout.stated:
            self.value("coupling", Value(layout.stated["coupling"], layout.source))

    def drive(self, layout: Layout) -> None:
        self.table("drive")
        if layout.held_flag:
            self.comment(f"The code drives only while a control is held: {layout.held_flag}")
        self.key("type", layout.type, layout.source)
        motor, source = self._motor_type(next(iter(layout.wheels()[0].motors)), for_drive=True)
        self.key("motor", motor, source)
        diameter, gearing = dimensions.wheel_and_gearing(layout, self.evidence)
        self.value("gearing", gearing)
        self.value("wheel_diameter", diameter, is_length=True)
        grips = [grip for grip in self.evidence.from_files("wheel_friction") if grip.value < 3]
        self.value("wheel_friction", self._first(grips, guess(1.1, "tread on carpet")))
        if layout.modules:
            self._steering(layout, diameter.value, gearing.value)
        else:
            for name, spacing in zip(
                ("wheelbase", "track_width"), self._spacings(layout), strict=True
            ):
                self.value(name, spacing, is_length=True)
        for name, axis in layout.sides.items():
            self._axis(name, axis, diameter.value / 2)
        for module in layout.modules:
            self.table("drive.module", corner_name(module.position), is_listed=True)
            self.key("position", [*map(length, module.position)], layout.position_source)
            self._axis("drive", module.drive, diameter.value / 2)
            self._axis("steer", module.steer, 1.0)
        steering = dimensions.steer_gearing(layout, self.evidence, diameter.value, gearing.value)
        self._saved_gains(layout, steering.value)

    def _saved_gains(self, layout: Layout, steer_gearing: float) -> None:
        tables: dict[tuple[tuple[str, Any], ...], list[str]] = {}
        for motor, saved in saved_settings(layout, self.found.devices, steer_gearing).items():
            tables.setdefault(tuple(saved.items()), []).append(motor)
        for settings, motors in tables.items():
            self.table(
                "code.talon",
                "the code sets no gains, so they are saved on the devices",
                is_listed=True,
            )
            self.key("devices", motors)
            for name, value in settings:
                self.key(name, number(value), "GUESS: read it in Tuner X" * (name != "slot"))

    def empty_drive(self) -> None:
        self.table("drive")
        self.comment(
            f"GUESS, all of it: no drivetrain was found, because {self.found.why_no_layout}. "
            "This one has no motors. Move the drive's motors here from the loads below."
        )
        for name, value in (
            ("type", "differential"),
            ("motor", "CIM"),
            ("gearing", 8.45),
            ("wheel_diameter", "6 in"),
            ("wheelbase", 0.56),
            ("track_width", 0.56),
            ("left.motors", ()),
            ("right.motors", ()),
        ):
            self.key(name, value)

    def mechanisms(self, machine: Machine) -> None:
        MachineWriter(self, machine, self._motor_type, self.size).write()
        self.placed |= machine.devices()

    def cameras(self) -> None:
        for camera in self.found.cameras[:MOST_CAMERAS]:
            self.table("camera", camera.line, is_listed=True)
            self.key("name", one_line(camera.name))
            self.key("type", camera.type)
            position, angles = camera.mounting or USUAL_CAMERA
            source = camera.source if camera.mounting else "GUESS: the code doesn't say"
            self.key("position", [*map(number, position)], source)
            self.key("rotation", [degrees(angle, 3) for angle in angles], source)
            if camera.optics is not None:
                width, height, angle = camera.optics
                self.key("resolution", [width, height], "the code's own simulation")
                self.key("field_of_view", f"{math.degrees(angle):.4g} deg", "the same")

    def routines(self) -> None:
        for routine in self.found.routines:
            self.table(
                "setup.routine", "the code has no chooser; rename this as you like", is_listed=True
            )
            self.key("name", one_line(routine.name))
            for topic, value in routine.put.items():
                self.key("put", {one_line(topic): value})
            if routine.closed:
                self.key("closed", routine.closed, "GUESS from its name")
                self.placed.update(routine.closed)

    def leftovers(self) -> None:
        left = [name for name in self.found.devices if name not in self.placed]
        if left:
            self.gap()
            self.comment("The code also makes these devices, which are connected to nothing:")
        for name in left:
            details = self.found.devices[name]
            words = (
                name,
                details.get("variable"),
                details.get("line"),
                "(lights)" if details.get("use") == "lights" else "",
            )
            self.comment(one_line("  ".join(filter(None, words))))


def write_draft(
    found: Survey,
    real_robot_reasons: list[str],
    files: list[ToolFile],
    machine: Machine | None = None,
) -> str:
    """Without a `machine`, each motor outside the drive spins a free load."""
    draft = Draft(found, files)
    draft.comment(HEADER)
    draft.gap()
    draft.key("format", FORMAT)
    draft.code(real_robot_reasons, machine := machine or free_machine(found))
    draft.chassis()
    draft.gyro()
    if found.layout is None:
        draft.empty_drive()
    else:
        draft.drive(found.layout)
    draft.mechanisms(machine)
    draft.cameras()
    draft.routines()
    draft.leftovers()
    return str(draft.document)
