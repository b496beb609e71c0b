"""Adding what robots are made of to a world: links, wheels, motors and batteries."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from frcsim_py.errors import InputError
from frcsim_py.physics import scene
from frcsim_py.physics.algebra import NO_ROTATION, ZERO, Y, Z, cross, norm
from frcsim_py.world import checks, parts
from frcsim_py.world.arithmetic import matmul, square
from frcsim_py.world.bodies import BodyBuilder
from frcsim_py.world.laws import MOST_LINKS
from frcsim_py.world.parts import Mount
from frcsim_py.world.sensors import add_ring
from frcsim_py.world.store import Part, recorded

LONGEST_JERK = 2.0  # s over which a controller can average its profile
LINK_KINDS = ("hinge", "slider", "spinner")


@dataclass(frozen=True)
class Winding:
    """A DC motor's constants, named as in wpimath's `DCMotor`."""

    R: float
    Kt: float
    Kv: float


class MachineBuilder(BodyBuilder):
    def _add_link(
        self, parent: int, name: str, body: dict[str, Any], joint: dict[str, Any]
    ) -> dict[str, int]:
        tables = self.store.scene
        root = tables.bodies[parent].root
        if (tables.bodies.column("root") == root).sum() > MOST_LINKS:
            cause = f"One body, or the ground, carries at most {MOST_LINKS} links."
            raise InputError("limit.links", name, cause, "Use fewer.")
        indices = {"bodies": tables.bodies.length, "joints": tables.joints.length}
        tables.bodies.append(
            parent=parent, root=root, joint=indices["joints"], in_motion=True, **body
        )
        tables.joints.append(body=indices["bodies"], **joint)
        self.store.body_names.append(name)
        return indices

    @staticmethod
    def _placement(name: str, position: Any, axis: Any, orientation: Any) -> dict[str, Any]:
        return {
            "offset": checks.vector(position, f"{name}.position"),
            "axis": checks.direction(axis, f"{name}.axis"),
            "orientation": checks.quaternion(orientation, f"{name}.orientation"),
        }

    @recorded
    def add_kinematic_motor(
        self,
        mount: Mount = None,
        position: Any = ZERO,
        axis: Any = Z,
        orientation: Any = NO_ROTATION,
        *,
        rate: float | None = None,
        name: str | None = None,
    ) -> parts.KinematicMotor:
        """An ideal rotor. Its stator is placed in the mount's frame; `axis` is in the stator's."""
        name = self._new_name(name, "motor")
        joint = self._placement(name, position, axis, orientation) | {
            "drive": scene.AT_SPEED,
            "period": checks.period(rate, self.store.scene.step, f"{name}.rate"),
            "phase": self.store.scene.steps_taken,
        }
        indices = self._add_link(self.store.body_of(mount), name, {}, joint)
        return parts.KinematicMotor(self.store, name, **indices)

    @recorded
    def add_link(
        self,
        mount: Mount,
        kind: str = "hinge",
        position: Any = ZERO,
        axis: Any = Z,
        orientation: Any = NO_ROTATION,
        *,
        mass: float = 0.0,
        inertia: ArrayLike = 0.0,
        center_of_mass: Any = ZERO,
        limits: tuple[float, float] | None = None,
        armature: float = 0.0,
        kinematic: bool = False,
        top_speed: float | None = None,
        follows: parts.Link | None = None,
        ratio: float = 1.0,
        name: str | None = None,
    ) -> parts.Link:
        """A body on a "hinge" or "slider" of its mount, or a "spinner" such as a flywheel.

        A spinner is a hinge with no gyroscopic torque, so it has no limit of speed. A kinematic
        link moves at its motors' free speed, or with `top_speed` slews to a target as a servo does.
        With `follows`, its coordinate is `ratio` × that link's, as in a cascade.
        """
        name, parent = self._new_name(name, "link"), self._at_full_rate(mount, "a link")
        slides = LINK_KINDS[checks.choice(kind, LINK_KINDS, f"{name}.kind")] == "slider"
        tensor = checks.inertia_tensor(inertia, f"{name}.inertia", allow_zero=True)
        center = checks.vector(center_of_mass, f"{name}.center_of_mass")
        body = {
            "mass": checks.not_negative(mass, f"{name}.mass"),
            "inertia": tensor,
            "center": center,
        }
        if tensor.any():
            checks.positive(mass, f"{name}.mass")
        low, high = checks.limits(limits, f"{name}.limits")
        joint = self._placement(name, position, axis, orientation) | {
            "slides": slides,
            "spins": kind == "spinner",
            "low": low,
            "high": high,
            "position": min(max(0.0, low), high),
            "armature": checks.not_negative(armature, f"{name}.armature"),
        }
        if follows is not None:
            joint |= self._following(follows, parent, ratio, name)
        elif top_speed is not None:
            top_speed = checks.positive(top_speed, f"{name}.top_speed")
            joint |= {
                "drive": scene.AT_POSITION,
                "top_speed": top_speed,
                "target": joint["position"],
            }
        elif kinematic:
            joint["drive"] = scene.AT_FREE_SPEED
        else:
            along = checks.direction(axis, name)
            arm_squared = square(norm(cross(center, along)))
            own = mass if slides else matmul(matmul(along, tensor), along) + mass * arm_squared
            checks.positive(float(own + armature), f"{name}.{'mass' if slides else 'inertia'}")
        return parts.Link(self.store, name, **self._add_link(parent, name, body, joint))

    def _following(
        self, leader: parts.Link, parent: int, ratio: float, name: str
    ) -> dict[str, Any]:
        tables, index = self.store.scene, self.store.index_of(leader, "joints")
        same_tree = tables.bodies[tables.joints[index].body].root == tables.bodies[parent].root
        if not same_tree or tables.joints[index].leader != scene.NONE:
            cure = "Follow a link of the same body that follows none itself."
            raise InputError(
                "value.conflict", f"{name}.follows", f"It can't follow {leader.name}.", cure
            )
        return {"leader": index, "ratio": checks.number(ratio, f"{name}.ratio")}

    @recorded
    def add_wheel(
        self,
        mount: Mount,
        position: Any,
        *,
        radius: float,
        inertia: float,
        friction: float,
        stiffness: float,
        damping: float,
        slip_stiffness: float,
        roller_angle: float | None = None,
        follows: parts.Link | None = None,
        name: str | None = None,
    ) -> parts.Link:
        """A wheel that rolls along its mount's +x. Its mass counts as the mount's.

        With `roller_angle` it grips only in that direction from +x: 0 is an omni wheel, and
        ±45° a mecanum wheel. With `follows` it is chained to that wheel, whose inertia serves both.
        """
        name, parent = self._new_name(name, "wheel"), self._at_full_rate(mount, "a wheel")
        tread = {
            "radius": checks.positive(radius, f"{name}.radius"),
            "friction": checks.not_negative(friction, f"{name}.friction"),
            "stiffness": checks.positive(stiffness, f"{name}.stiffness"),
            "damping": checks.not_negative(damping, f"{name}.damping"),
            "slip_stiffness": checks.positive(slip_stiffness, f"{name}.slip_stiffness"),
            "has_rollers": roller_angle is not None,
            "roller_angle": checks.number(roller_angle or 0.0, f"{name}.roller_angle"),
        }
        joint = self._placement(name, position, Y, NO_ROTATION)
        joint |= {"rolls": True, "armature": checks.positive(inertia, f"{name}.inertia")}
        if follows is not None:
            joint |= self._following(follows, parent, 1.0, name)
        indices = self._add_link(parent, name, {}, joint)
        self.store.scene.shapes.append(kind=scene.WHEEL, body=indices["bodies"], **tread)
        return parts.Link(self.store, name, **indices)

    @recorded
    def add_battery(
        self,
        voltage: float = 12.0,
        resistance: float = 0.0,
        *,
        brownout_voltage: float = 0.0,
        recovery_voltage: float = 0.0,
        droop: float = 0.0,
    ) -> parts.Battery:
        """A supply for DC motors. By default it is stiff, and never browns out or runs down.

        `droop` is the volts that it loses for each coulomb drawn.
        """
        voltage = checks.positive(voltage, "battery.voltage")
        row = self.store.scene.batteries.append(
            open_voltage=voltage,
            voltage=voltage,
            lowest_voltage=voltage,
            resistance=checks.not_negative(resistance, "battery.resistance"),
            droop=checks.not_negative(droop, "battery.droop"),
            brownout_voltage=checks.not_negative(brownout_voltage, "battery.brownout_voltage"),
            recovery_voltage=checks.not_negative(recovery_voltage, "battery.recovery_voltage"),
        )
        return parts.Battery(self.store, "battery", batteries=row)

    def add_dc_motor(
        self, link: parts.Link, motor: Any, battery: parts.Battery, **settings: Any
    ) -> parts.DCMotor:
        """Drive a link with a wpimath `DCMotor`. The settings are those of `add_winding`."""
        from frcsim_bridge.seasons import view

        motor = view(motor)
        return self.add_winding(link, Winding(motor.R, motor.Kt, motor.Kv), battery, **settings)

    @recorded
    def add_winding(
        self,
        link: parts.Link,
        winding: Winding,
        battery: parts.Battery,
        *,
        gearing: float = 1.0,
        rotor_inertia: float = 0.0,
        efficiency: float = 1.0,
        brakes: bool = True,
        coupled_link: parts.Link | None = None,
        coupling: float = 0.0,
    ) -> parts.DCMotor:
        """A DC motor whose rotor turns `gearing` radians per radian, or metre, of the link.

        It also turns `coupling` radians per radian of `coupled_link`, as a swerve's does.
        """
        tables, name = self.store.scene, f"{link.name}.motor"
        joint = self.store.index_of(link, "joints")
        coupled = joint if coupled_link is None else self.store.index_of(coupled_link, "joints")
        rows = (tables.joints[joint], tables.joints[coupled])
        one_tree = len({tables.bodies[row.body].root for row in rows}) == 1
        if not one_tree or any(row.leader != scene.NONE for row in rows) or gearing == 0:
            cure = "Gear it, by a ratio other than 0, to links of one body that follow no other."
            raise InputError("value.conflict", name, "It can't drive that.", cure)
        row = tables.motors.append(
            joint=joint,
            ratio=checks.number(gearing, f"{name}.gearing"),
            coupled_joint=coupled,
            coupled_ratio=checks.number(coupling, f"{name}.coupling") if coupled != joint else 0.0,
            battery=self.store.index_of(battery, "batteries"),
            resistance=checks.positive(winding.R, f"{name}.R"),
            torque_constant=checks.positive(winding.Kt, f"{name}.Kt"),
            speed_constant=checks.positive(winding.Kv, f"{name}.Kv"),
            rotor_inertia=checks.not_negative(rotor_inertia, f"{name}.rotor_inertia"),
            efficiency=checks.fraction(efficiency, f"{name}.efficiency"),
            brakes=brakes,
        )
        partners = tables.motors.column("joint") == joint
        tables.motors.column("share")[partners] = 1 / partners.sum()
        return parts.DCMotor(self.store, name, motors=row)

    @recorded
    def add_onboard_controller(self, motor: parts.DCMotor) -> Part:
        """A controller that sets the motor's duty at each step. Set its row's fields to run it."""
        tables, index = self.store.scene, self.store.index_of(motor, "motors")
        first, mask = add_ring(tables, LONGEST_JERK)
        row = tables.controllers.append(motor=index, first_past=first, past_mask=mask)
        return Part(self.store, f"{motor.name}.controller", controllers=row)
