"""The three ways that a motor is commanded: by duty, by volts, or through an onboard loop."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from frcsim_bridge.models.catalog import KINDS
from frcsim_bridge.settings import CodeSettings
from frcsim_bridge.wire import Control
from frcsim_py.physics import sensor
from frcsim_py.physics.control_loops import LOWEST_BUS_VOLTS
from frcsim_py.physics.controller import NO_SWITCH, SETTINGS, Controller, Switch
from frcsim_py.physics.encoders import true_angle
from frcsim_py.robot.devices import DeviceName
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.port import Port, clamp_finite
from frcsim_py.world import parts
from frcsim_py.world.sensors import Encoder, Source
from frcsim_py.world.world import World

OUTPUT_UNITS = {"duty": Control.DUTY, "volts": Control.VOLTS, "amps": Control.CURRENT}
WINDING = ("resistance", "torque_constant", "speed_constant")
# The kernels take square roots of these, or of products with them.
NOT_NEGATIVE = ("acceleration", "jerk", "supply_limit", "lower_supply_limit")


class Commutation(NamedTuple):
    """How field-oriented control changes a motor, and whether the model's motor has it."""

    has_foc: bool
    factors: tuple[float, float, float]  # on its R, Kt and Kv


WITHOUT_FOC = Commutation(False, (1.0, 1.0, 1.0))


class MotorPort(Port):
    """Its readings are the rotor's, positive in the direction that positive volts turn it."""

    encoder: Encoder

    def __init__(
        self, world: World, device: DeviceName, motor: parts.DCMotor, commutation: Commutation
    ) -> None:
        super().__init__(device, KINDS[device.kind].motor_role)
        self.motor, self.commutation = motor, commutation
        row, scene = motor.row("motors"), world.store.scene
        self.index, self.table = motor.indices["motors"], scene.motors
        self.battery, self.batteries = row.battery, scene.batteries
        self.brakes: bool = row.brakes  # the model's, until the code says otherwise
        link, coupled = map(world.store.link_of, (row.joint, row.coupled_joint))
        self.encoder = world.add_encoder(link, row.ratio, 0.0, coupled, row.coupled_ratio)
        self.sources = self.encoder.sources() | {
            "voltage": Source(sensor.VOLTAGE, self.index),
            "current": Source(sensor.CURRENT, self.index),
            "bus_voltage": Source(sensor.BUS_VOLTAGE, self.battery),
        }

    def command(self, numbers: Sequence[float]) -> None:
        (duty,) = numbers
        self.table.columns["duty"][self.index] = max(-1.0, min(1.0, duty))

    def configure(self, settings: CodeSettings, ports: Mapping[str, Port]) -> None:
        self.table[self.index].brakes = self.brakes = settings.get("brakes", self.brakes)


class VoltagePort(MotorPort):
    """A vendor's own simulated firmware runs the loops, and gives the volts at the terminals."""

    def __init__(
        self, world: World, device: DeviceName, motor: parts.DCMotor, commutation: Commutation
    ) -> None:
        super().__init__(world, device, motor, commutation)
        # That firmware takes our angle as it is, but a rotor can't know its turns before boot.
        encoder = self.encoder.row("encoders")
        encoder.offset = -true_angle(world.store.scene, encoder)

    def command(self, numbers: Sequence[float]) -> None:
        volts, brake = numbers
        bus = self.batteries.columns["voltage"].item(self.battery)
        super().command((volts / max(bus, LOWEST_BUS_VOLTS),))
        self.table.columns["brakes"][self.index] = brake > 0 if brake else self.brakes


class OnboardPort(MotorPort):
    """The loops run in the physics, at 1 kHz, with the gains that the code has set."""

    def __init__(
        self, world: World, device: DeviceName, motor: parts.DCMotor, commutation: Commutation
    ) -> None:
        super().__init__(world, device, motor, commutation)
        self.spec = self.spec._replace(role="onboard_motor")
        self.controller = world.add_onboard_controller(motor).indices["controllers"]
        self.controllers, self.encoders = world.store.scene.controllers, world.store.scene.encoders
        # Limit switches that the physics can't read itself, such as a hopper's beam break.
        self._unsampled_switches: list[tuple[str, Port, bool]] = []
        self.volts_per_kv = 1.0  # for each unit of the code's velocity feedforward
        row = self.controllers[self.controller]
        row.runs_foc, row.foc_factors = commutation
        if KINDS[device.kind].library == "phoenix6":
            ohms, torque, speed = (
                getattr(motor, name) * (1.0 if commutation.has_foc else factor)
                for name, factor in zip(WINDING, commutation.factors, strict=True)
            )
            self.spec.settings["winding"] = (ohms, torque, speed)
        self.sources |= {
            "integral": Source(sensor.INTEGRAL, self.controller),
            "profile_position": Source(sensor.PROFILE_POSITION, self.controller),
            "profile_velocity": Source(sensor.PROFILE_VELOCITY, self.controller),
        }

    def command(self, numbers: Sequence[float]) -> None:
        control, setpoint, feedforward = numbers
        columns, index = self.controllers.columns, self.controller
        known = 0 <= control <= Control.PROFILED_POSITION
        columns["mode"][index] = control if known else Control.NEUTRAL
        columns["setpoint"][index] = setpoint
        columns["feedforward"][index] = feedforward
        for end, switch, blocks_when_high in self._unsampled_switches:
            columns[end][index] = _switch(switch, blocks_when_high)

    def configure(self, settings: CodeSettings, ports: Mapping[str, Port]) -> None:
        """A sensor, leader or switch that the model lacks acts as one that is unplugged."""
        super().configure(settings, ports)
        row, numbers = self.controllers[self.controller], cast(Mapping[str, float], settings)
        for name in SETTINGS:
            usual = Controller.defaults.get(name, 0.0)
            setattr(row, name, clamp_finite(numbers.get(name, usual), usual))
        for name in NOT_NEGATIVE:
            setattr(row, name, max(getattr(row, name), 0.0))
        row.velocity_volts *= self.volts_per_kv
        row.output_unit = OUTPUT_UNITS.get(settings.get("output_unit", ""), Control.NEUTRAL)
        is_current = row.output_unit == Control.CURRENT  # which only FOC can give
        row.foc = is_current or (settings.get("foc", False) and self.commutation.has_foc)
        if "integral" in settings:
            row.integral = clamp_finite(settings["integral"])
        feedback = settings.get("sensor", "")
        row.encoder = _encoder_of(ports.get(feedback))
        row.speed_encoder = _encoder_of(ports.get(settings.get("speed_sensor", feedback)))
        row.position_offset += row.position_scale * self.encoders[row.encoder].offset
        row.leader = -1
        if "leader" in settings:
            leader = ports.get(settings["leader"])
            row.leader = leader.index if isinstance(leader, MotorPort) else self.index
            row.follow_direction *= row.leader != self.index
        self._unsampled_switches = []
        for end, setting in (
            ("forward_switch", settings.get("forward_switch")),
            ("reverse_switch", settings.get("reverse_switch")),
        ):
            setattr(row, end, NO_SWITCH)
            if setting is not None and (switch := ports.get(setting["device"])):
                setattr(row, end, _switch(switch, setting["blocks_when_high"]))
                if not switch.sources:
                    self._unsampled_switches.append((end, switch, setting["blocks_when_high"]))

    def warnings(self) -> list[str]:
        row = self.controllers[self.controller]
        if not (row.replans and row.profile_tolerance == 0 and any(row.planned_for)):
            return []
        return [
            f"[controller.no-profile-error] {self.spec.name}: MAXMotion ran with an "
            "allowedProfileError of 0, so it started its profile again at every tick, and may have "
            "crawled, stalled or run away. Set it to the error that the mechanism has in a move."
        ]

    def feedforward_share(self) -> float | None:
        """In a SPARK's velocity loop: the volts from its kV, over those that the motor needs."""
        row, motor = self.controllers[self.controller], self.table[self.index]
        is_velocity = row.running_mode in (Control.VELOCITY, Control.PROFILED_VELOCITY)
        if not is_velocity or row.output_unit != Control.NEUTRAL:
            return None
        per_rotor_speed = row.velocity_scale * self.encoders[row.encoder].ratio / motor.ratio
        return abs(row.velocity_volts * per_rotor_speed * motor.speed_constant)


def _encoder_of(port: Port | None) -> int:
    return port.encoder.indices["encoders"] if port and port.encoder else sensor.UNPLUGGED


def _switch(port: Port, blocks_when_high: bool) -> Switch:
    if (low_range := port.low_range()) is None:
        return NO_SWITCH
    joint, low, high, low_inside = low_range
    return (joint, low, high, 1.0 if low_inside != blocks_when_high else -1.0)


_PORTS = {"motor": MotorPort, "voltage_motor": VoltagePort, "onboard_motor": OnboardPort}


def motor_port(
    world: World, device: DeviceName, motor: parts.DCMotor, commutation: Commutation = WITHOUT_FOC
) -> MotorPort:
    return _PORTS[KINDS[device.kind].motor_role](world, device, motor, commutation)


def run_loops_here(world: World, harness: Harness) -> None:
    """Take over the loops of the motors whose vendor's simulated firmware would run them."""

    def taken_over(port: VoltagePort) -> OnboardPort:
        onboard = OnboardPort(world, port.device, port.motor, port.commutation)
        if "saved" in port.spec.settings:
            onboard.spec.settings["saved"] = port.spec.settings["saved"]
        return onboard

    harness.rewire(
        taken_over(port) if isinstance(port, VoltagePort) else port for port in harness.ports
    )
