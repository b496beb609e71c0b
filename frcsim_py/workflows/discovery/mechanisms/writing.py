"""Writes a machine's tables of the model file."""

import json
import math
from collections.abc import Callable

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.workflows.discovery.dimensions import Value
from frcsim_py.workflows.discovery.lines import Lines, inline, motor_list, number, one_line
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.gauges import loose_name
from frcsim_py.workflows.discovery.mechanisms.gripper_table import ELEVATOR_FOOT, write_gripper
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


def _degrees(angle: float) -> str:
    return f'"{round(math.degrees(angle), 2):zg} deg"'


def _list(*texts: str) -> str:
    return f"[{', '.join(texts)}]"


def _point(*metres: float) -> str:
    return _list(*(number(round(each, 3)) for each in metres))


def _place(part: Part, rotor: float) -> str:
    coordinate = part.coordinate(rotor)
    return number(round(coordinate, 4)) if part.slides else _degrees(coordinate)


def _span(part: Part, *ends: float) -> str:
    return _list(*(_place(part, end) for end in sorted(ends, key=part.coordinate)))


def _roller(use: Use) -> tuple[str, str]:
    name = json.dumps(use.part.name)
    if use.sign.value == use.part.forwards.value:
        return name, ""
    return inline(mechanism=name, inverted="true"), use.sign.source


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
        if (gauge := part.gauge) is None:
            return
        ratio = gauge.per_rotor * part.forwards.value * part.gearing.value
        offset = round(wrap_angle(gauge.at_boot - ratio * part.start) / math.tau, 4)
        text = inline(
            device=f'"{gauge.device}"',
            pulses_per_rev=str(USUAL_PULSES) * (kind_of(gauge.device) in COUNTS_PULSES),
            gearing=number(abs(ratio)) * (not math.isclose(abs(ratio), 1)),
            inverted="true" if ratio < 0 else None,
            offset=f'"{offset:zg} turn"' if offset and is_absolute(gauge.device) else None,
        )
        self.out.key("encoder", text, gauge.source)

    def _spinner(self, part: Part) -> None:
        out, launcher = self.out, self.machine.launcher
        out.key("mass", "0.2", "GUESS")
        if part.damping:
            source = self._fitted("INFERRED: so that the code's gains hold its speed")
            out.key("damping", f"{part.damping:.3g}", source)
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
        out.key("neutral", '"coast"', "GUESS, unless the code sets it")
        out.key("inertia", f"{plan.inertia_per_radius * radius.value:.2g}", "GUESS")
        if is_flywheel:
            source = f"{self._fitted(radius.source)}; it stands for the gearing and slip too"
            out.key("radius", f"{radius.value:.4g}", source)

    def _mounting(self, part: Part) -> None:
        out, launcher = self.out, self.machine.launcher
        if launcher is not None and part is launcher.hood and launcher.turret is not None:
            out.key("mount", json.dumps(launcher.turret.name), "GUESS")
        elif launcher is not None and (part is launcher.hood or part is launcher.turret):
            out.key("position", _point(*launcher.position), launcher.position_source)
            yaw = _degrees(wrap_angle(launcher.yaw.value))
            out.key("rotation", _list("0", "0", yaw), self._fitted(launcher.yaw.source))
        elif part.kind == "elevator":
            lifts = [each for each in self.machine.parts if each.kind == "elevator"]
            if stage := lifts.index(part):
                out.key("mount", json.dumps(lifts[stage - 1].name), "GUESS: a further stage")
            else:
                out.key("position", _point(*ELEVATOR_FOOT), "GUESS")
        elif part.kind == "climber":
            out.key("position", _point(0.05 - self.size[0] / 2, 0, 0.4), "GUESS")
        elif part.kind == "arm" and names.has(names.INTAKE, part.naming.words):
            side = next((intake.side.value for intake in self.machine.intakes), 0.0)
            out.key("position", _point(*self._on_side(side, -0.1), 0.2), "GUESS")
            out.key("rotation", _list("0", "0", _degrees(side)), "GUESS")

    def _joint(self, part: Part) -> None:
        out = self.out
        self._mounting(part)
        out.key("mass", "1" if part.slides or part.kind == "turret" else "0.3", "GUESS")
        if part.kind in ("arm", "hood"):
            out.key("length", "0.3" if part.kind == "arm" else "0.15", "GUESS")
            out.key("center_of_mass", "0", "GUESS: balanced, since the code doesn't say its weight")
        if part.stops is not None:
            out.key("range", _span(part, *part.stops), part.stops_source)
        out.key("start", _place(part, 0.0), "GUESS" if part.start else "where it boots")
        if part.switches:
            switches = (
                inline(
                    device=f'"{device}"',
                    at=_place(part, at),
                    normally_closed="true" if device in part.normally_closed else None,
                )
                for device, at in part.switches
            )
            out.key("limit_switches", _list(*switches), "GUESS: from the names or the ports")

    def _part(self, part: Part) -> None:
        out = self.out
        out.table("[[mechanism]]", part.naming.line)
        out.key("name", json.dumps(part.name))
        out.key("type", f'"{TYPES.get(part.kind, part.kind)}"')
        if part.servo:
            out.key("servo", inline(device=f'"{part.servo}"'))
        else:
            motor, source = self.motor_type(part.device)
            if part.motor:
                motor, source = part.motor, self._fitted("INFERRED: the usual one is too slow")
            out.key("motor", f'"{motor}"', source)
            out.key("motors", motor_list(part.motors)[0], "UNVERIFIED" * (len(part.motors) > 1))
        if part.forwards.source:
            out.key("inverted", json.dumps(part.forwards.value < 0), part.forwards.source)
        if part.gearing.source and not part.servo:
            out.value("gearing", Value(part.gearing.value, self._fitted(part.gearing.source)))
        self._encoder(part)
        (self._joint if part.is_joint else self._spinner)(part)

    def _loose_sensor(self, device: str) -> None:
        self.out.table("[[mechanism]]")
        pulses = str(USUAL_PULSES) * (kind_of(device) in COUNTS_PULSES)
        self.out.key("name", json.dumps(loose_name(device)))
        self.out.key("type", '"turret"')
        self.out.key("mass", "0.1")
        self.out.key("friction", "1")
        self.out.key("encoder", inline(device=f'"{device}"', pulses_per_rev=pulses))

    def _on_side(self, side: float, beyond: float) -> tuple[float, float]:
        length, width = self.size
        return math.cos(side) * (length / 2 + beyond), math.sin(side) * (width / 2 + beyond)

    def _intake(self, intake: IntakePlan) -> None:
        out, side = self.out, intake.side
        out.table("[intake]")
        out.key("roller", *_roller(intake.roller))
        out.key("position", _point(*self._on_side(side.value, INTAKE_REACH / 2), 0.1), side.source)
        is_at_end = abs(math.cos(side.value)) > 0.5
        across = self.size[is_at_end] - 0.15
        size = (INTAKE_REACH, across) if is_at_end else (across, INTAKE_REACH)
        out.key("size", _point(*size, 0.2), "GUESS")
        if not intake.ejects:
            out.key("ejects", "false", "INFERRED: the code reverses it with pieces to shoot")
        if intake.deployed is not None:
            arm, low, high = intake.deployed
            past = 0.05 * (high - low)  # a stop gives a little
            text = inline(mechanism=json.dumps(arm.name), range=_span(arm, low - past, high + past))
            out.key("deployed", text, "INFERRED: where its routine holds it while collecting")

    def _hopper(self) -> None:
        out, machine = self.out, self.machine
        out.table("[hopper]")
        out.key("capacity", str(CAPACITY), "GUESS")
        if machine.hopper_sensors:
            sensors = (
                inline(
                    device=f'"{device}"',
                    count=str(CAPACITY if names.has("full", machine.namings[device].own) else 1),
                    inverted="true" if machine.inverts_hopper_sensors else None,
                )
                for device in machine.hopper_sensors
            )
            out.key("sensors", _list(*sensors), "GUESS: beam breaks, from the names")
        if machine.hopper_gauges:
            gauges = (inline(device=f'"{each}"', empty="0.5") for each in machine.hopper_gauges)
            out.key("gauges", _list(*gauges), "GUESS: from the names")

    def _launcher(self, launcher: LauncherPlan) -> None:
        out, mount = self.out, launcher.hood or launcher.turret
        out.table("[launcher]")
        out.key("flywheel", *_roller(launcher.flywheel))
        out.key("feeder", *_roller(launcher.feeder))
        if mount is not None:
            out.key("mount", json.dumps(mount.name))
            out.key("position", "[0, 0, 0]", "GUESS")
        else:
            out.key("position", _point(*launcher.position), launcher.position_source)
            out.key("yaw", _degrees(launcher.yaw.value), self._fitted(launcher.yaw.source))
        out.key("angle", _degrees(launcher.angle.value), self._fitted(launcher.angle.source))
        out.key("rate", number(launcher.rate.value), self._fitted(launcher.rate.source))
        if launcher.feed_travel is not None:
            out.value("feed_travel", launcher.feed_travel)

    def write(self) -> None:
        out, machine = self.out, self.machine
        if machine.proof:
            out.lines.append("")
            out.comment(one_line(machine.proof))
        elif machine.parts:
            out.lines.append("")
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
                out.table("[[climber]]", "GUESS: from its name")
                out.key("mount", json.dumps(part.name))
        if machine.controls:
            out.table("[look.controls]", "as each acted when it was held by itself")
            for control, text in machine.controls.items():
                out.key(f'"{control}"', json.dumps(one_line(text), ensure_ascii=False))
