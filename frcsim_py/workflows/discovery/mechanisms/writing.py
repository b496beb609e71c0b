"""Writes a machine's tables of the model file."""

import math
from collections.abc import Callable
from typing import Any

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.workflows.discovery.dimensions import Value
from frcsim_py.workflows.discovery.lines import (
    Lines,
    degrees,
    given,
    motor_list,
    number,
    one_line,
    point,
)
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.gripper_table import ELEVATOR_FOOT, write_gripper
from frcsim_py.workflows.discovery.mechanisms.loose_encoders import loose_name
from frcsim_py.workflows.discovery.mechanisms.machine import (
    IntakePlan,
    LauncherPlan,
    Machine,
    Part,
    Use,
)
from frcsim_py.workflows.discovery.probe import COUNTS_PULSES, is_absolute
from frcsim_py.world.geometry import wrap_angle

ROLLER_INERTIA = 0.001  # kg·m²: with less, a speed loop may ring, and so run an intake backwards
FEEDER_INERTIA = 0.0003  # with more, one that coasts goes on feeding for seconds
USUAL_PULSES = 2048  # in a turn of REV's Through Bore encoder
CAPACITY = 30
INTAKE_REACH = 0.3  # m past the bumpers: the game's limit
TYPES = {"hood": "arm", "climber": "elevator"}


def _place(part: Part, rotor: float) -> float | str:
    coordinate = part.coordinate(rotor)
    return number(round(coordinate, 4)) if part.slides else degrees(coordinate)


def _span(part: Part, *ends: float) -> list[float | str]:
    return [_place(part, end) for end in sorted(ends, key=part.coordinate)]


def _roller(use: Use) -> tuple[Any, str]:
    if use.sign.value == use.part.forwards.value:
        return use.part.name, ""
    return {"mechanism": use.part.name, "inverted": True}, use.sign.source


def _pulses(device: str) -> int | None:
    return USUAL_PULSES if kind_of(device) in COUNTS_PULSES else None


class MachineWriter:
    def __init__(
        self,
        lines: Lines,
        machine: Machine,
        motor_type: Callable[[str], tuple[str, str]],
        size: tuple[float, float],
    ) -> None:
        """`size` is the chassis's length and width."""
        self.out, self.machine, self.motor_type, self.size = lines, machine, motor_type, size

    def _fitted(self, source: str) -> str:
        """A fit that no run has borne out says so."""
        is_doubted = "INFERRED" in source and not self.machine.is_proven
        return source.replace("INFERRED", "UNPROVEN") if is_doubted else source

    def _encoder(self, part: Part) -> None:
        if (encoder := part.encoder) is None:
            return
        ratio = encoder.per_rotor * part.forwards.value * part.gearing.value
        offset = round(wrap_angle(encoder.at_boot - ratio * part.start) / math.tau, 4)
        table = given(
            device=encoder.device,
            pulses_per_rev=_pulses(encoder.device),
            gearing=None if math.isclose(abs(ratio), 1) else number(abs(ratio)),
            inverted=bool(ratio < 0),
            offset=f"{offset:zg} turn" if offset and is_absolute(encoder.device) else None,
        )
        self.out.key("encoder", table, encoder.source)

    def _spinner(self, part: Part) -> None:
        out, launcher = self.out, self.machine.launcher
        out.key("mass", 0.2, "GUESS")
        if part.damping:
            source = self._fitted("INFERRED: so that the code's gains hold its speed")
            out.key("damping", number(part.damping, 3), source)
        if launcher is not None and part is launcher.feeder.part:
            return out.key("inertia", number(FEEDER_INERTIA), "GUESS")
        is_flywheel = launcher is not None and part is launcher.flywheel.part
        carrying = f"{names.INTAKE}|{names.FEEDER}|{names.CONVEYOR}"
        if not is_flywheel and (
            names.has(carrying, part.naming.name) or not names.has(names.FLYWHEEL, part.naming.name)
        ):
            return out.key("inertia", number(ROLLER_INERTIA), "GUESS")
        # The code may wait for a launcher's other wheels too, so they are made alike.
        plan = launcher or LauncherPlan
        radius = plan.radius
        out.key("neutral", "coast", "GUESS, unless the code sets it")
        out.key("inertia", number(plan.inertia_per_radius * radius.value, 2), "GUESS")
        if is_flywheel:
            source = f"{self._fitted(radius.source)}; it stands for the gearing and slip too"
            out.key("radius", number(radius.value, 4), source)

    def _mounting(self, part: Part) -> None:
        out, launcher = self.out, self.machine.launcher
        if launcher is not None and part is launcher.hood and launcher.turret is not None:
            out.key("mount", launcher.turret.name, "GUESS")
        elif launcher is not None and (part is launcher.hood or part is launcher.turret):
            out.key("position", point(*launcher.position), launcher.position_source)
            yaw = degrees(wrap_angle(launcher.yaw.value))
            out.key("rotation", [0, 0, yaw], self._fitted(launcher.yaw.source))
        elif part.kind == "elevator":
            lifts = [each for each in self.machine.parts if each.kind == "elevator"]
            if stage := lifts.index(part):
                out.key("mount", lifts[stage - 1].name, "GUESS: a further stage")
            else:
                out.key("position", point(*ELEVATOR_FOOT), "GUESS")
        elif part.kind == "climber":
            out.key("position", point(0.05 - self.size[0] / 2, 0, 0.4), "GUESS")
        elif part.kind == "arm" and names.has(names.INTAKE, part.naming.words):
            side = next((intake.side.value for intake in self.machine.intakes), 0.0)
            out.key("position", point(*self._on_side(side, -0.1), 0.2), "GUESS")
            out.key("rotation", [0, 0, degrees(side)], "GUESS")

    def _joint(self, part: Part) -> None:
        out = self.out
        self._mounting(part)
        out.key("mass", 1 if part.slides or part.kind == "turret" else 0.3, "GUESS")
        if part.kind in ("arm", "hood"):
            out.key("length", 0.3 if part.kind == "arm" else 0.15, "GUESS")
            out.key("center_of_mass", 0, "GUESS: balanced, since the code doesn't say its weight")
        if part.stops is not None:
            out.key("range", _span(part, *part.stops), part.stops_source)
        out.key("start", _place(part, 0.0), "GUESS" if part.start else "where it boots")
        if part.switches:
            switches = (
                given(
                    device=device,
                    at=_place(part, at),
                    normally_closed=device in part.normally_closed,
                )
                for device, at in part.switches
            )
            out.key("limit_switches", list(switches), "GUESS: from the names or the ports")

    def _part(self, part: Part) -> None:
        out = self.out
        out.table("mechanism", part.naming.line, is_listed=True)
        out.key("name", part.name)
        out.key("type", TYPES.get(part.kind, part.kind))
        if part.servo:
            out.key("servo", given(device=part.servo))
        else:
            motor, source = self.motor_type(part.device)
            if part.motor:
                motor, source = part.motor, self._fitted("INFERRED: the usual one is too slow")
            out.key("motor", motor, source)
            out.key("motors", motor_list(part.motors)[0], "UNVERIFIED" * (len(part.motors) > 1))
        if part.forwards.source:
            out.key("inverted", bool(part.forwards.value < 0), part.forwards.source)
        if part.gearing.source and not part.servo:
            out.value("gearing", Value(part.gearing.value, self._fitted(part.gearing.source)))
        self._encoder(part)
        (self._joint if part.is_joint else self._spinner)(part)

    def _loose_sensor(self, device: str) -> None:
        self.out.table("mechanism", is_listed=True)
        self.out.key("name", loose_name(device))
        self.out.key("type", "turret")
        self.out.key("mass", 0.1)
        self.out.key("friction", 1)
        self.out.key("encoder", given(device=device, pulses_per_rev=_pulses(device)))

    def _on_side(self, side: float, beyond: float) -> tuple[float, float]:
        length, width = self.size
        return math.cos(side) * (length / 2 + beyond), math.sin(side) * (width / 2 + beyond)

    def _intake(self, intake: IntakePlan) -> None:
        out, side = self.out, intake.side
        out.table("intake")
        out.key("roller", *_roller(intake.roller))
        out.key("position", point(*self._on_side(side.value, INTAKE_REACH / 2), 0.1), side.source)
        is_at_end = abs(math.cos(side.value)) > 0.5
        across = self.size[is_at_end] - 0.15
        size = (INTAKE_REACH, across) if is_at_end else (across, INTAKE_REACH)
        out.key("size", point(*size, 0.2), "GUESS")
        if not intake.ejects:
            out.key("ejects", False, "INFERRED: the code reverses it with pieces to shoot")
        if intake.deployed is not None:
            arm, low, high = intake.deployed
            past = 0.05 * (high - low)  # a stop gives a little
            deployed = given(mechanism=arm.name, range=_span(arm, low - past, high + past))
            out.key("deployed", deployed, "INFERRED: where its routine holds it while collecting")

    def _hopper(self) -> None:
        out, machine = self.out, self.machine
        out.table("hopper")
        out.key("capacity", CAPACITY, "GUESS")
        if machine.hopper_sensors:
            sensors = (
                given(
                    device=device,
                    count=CAPACITY if names.has("full", machine.namings[device].own) else 1,
                    inverted=bool(machine.inverts_hopper_sensors),
                )
                for device in machine.hopper_sensors
            )
            out.key("sensors", list(sensors), "GUESS: beam breaks, from the names")
        if machine.hopper_gauges:
            gauges = (given(device=each, empty=0.5) for each in machine.hopper_gauges)
            out.key("gauges", list(gauges), "GUESS: from the names")

    def _launcher(self, launcher: LauncherPlan) -> None:
        out, mount = self.out, launcher.hood or launcher.turret
        out.table("launcher")
        out.key("flywheel", *_roller(launcher.flywheel))
        out.key("feeder", *_roller(launcher.feeder))
        if mount is not None:
            out.key("mount", mount.name)
            out.key("position", [0, 0, 0], "GUESS")
        else:
            out.key("position", point(*launcher.position), launcher.position_source)
            out.key("yaw", degrees(launcher.yaw.value), self._fitted(launcher.yaw.source))
        out.key("angle", degrees(launcher.angle.value), self._fitted(launcher.angle.source))
        out.key("rate", number(launcher.rate.value), self._fitted(launcher.rate.source))
        if launcher.feed_travel is not None:
            out.value("feed_travel", launcher.feed_travel)

    def write(self) -> None:
        out, machine = self.out, self.machine
        if machine.proof:
            out.gap()
            out.comment(one_line(machine.proof))
        elif machine.parts:
            out.gap()
            out.comment(
                "These motors are not part of the drive, so each spins a small free load. To make "
                'one real, give it a type such as "arm", and its gearing, mass and range.'
            )
        for part in machine.parts:
            self._part(part)
        for device in machine.loose_sensors:
            self._loose_sensor(device)
        for intake in machine.intakes:
            self._intake(intake)
        if machine.intakes or machine.launcher or machine.hopper_sensors or machine.hopper_gauges:
            self._hopper()
        if machine.launcher is not None:
            self._launcher(machine.launcher)
        if machine.gripper is not None:
            write_gripper(out, machine, machine.gripper, self.size, self._fitted)
        for part in machine.parts:
            if part.kind == "climber":
                out.table("climber", "GUESS: from its name", is_listed=True)
                out.key("mount", part.name)
        if machine.controls:
            out.table("look.controls", "as each acted when it was held by itself")
            for control, text in machine.controls.items():
                out.key([control], one_line(text))
