"""CTRE's CANcoder, CANrange and CANdi."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Self

from frcsim_bridge.models.catalog import plugged_into, sibling
from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.inputs import is_high
from frcsim_bridge.models.registry import Model
from frcsim_bridge.models.sensor import EDGES_PER_PULSE, Sensor
from frcsim_bridge.settings import CodeSettings, Sampling
from frcsim_bridge.wire import DistanceReadings, EncoderReadings, SwitchReadings

CANCODER_COUNTS = 4096  # in a turn
NOTHING_SEEN = DistanceReadings(4.0, 0.0)  # a CANrange's longest range


class AbsoluteSensor:
    """`counted` has whole turns too. It starts where `wrapped` is, as it does when a robot boots.

    A real device has its offset from the run before, so a new offset here starts it again too.
    """

    def __init__(self, name: str) -> None:
        self.wrapped, self.counted = Sensor(name, absolute=True), Sensor(name)
        self._offset = 0.0  # turns
        self._is_set = self._is_placed = False

    def configure(self, inverted: bool, offset: float, discontinuity: float) -> None:
        before = (self.wrapped.sign, self._offset, self.wrapped.low)
        for sensor in (self.wrapped, self.counted):
            sensor.invert(inverted)
        self.wrapped.low = discontinuity - 1
        if self._is_set:
            self.counted.zero -= offset - self._offset
            self.wrapped.zero = self.counted.zero
        else:
            self.wrapped.zero = -offset
            self._is_placed &= before == (self.wrapped.sign, offset, self.wrapped.low)
        self._offset = offset

    def show(self, readings: EncoderReadings | None) -> None:
        if readings is not None:
            self.wrapped.show(*readings)
            self.counted.show(*readings)
            if self._is_set:
                self.wrapped.zero = self.counted.zero
            elif not self._is_placed:
                self._is_placed = True
                self.counted.set_position(self.wrapped.position)

    def set_position(self, position: float) -> None:
        """The wrapped position moves with it, as in CTRE's firmware."""
        self._is_set = True
        self.counted.set_position(position)
        self.wrapped.zero = self.counted.zero


class Cancoder(CtreDevice):
    MODELLED: ClassVar[Mapping[str, str]] = {"magnet_sensor": "*"}

    def set_up(self) -> None:
        self.magnet, self.since_boot = AbsoluteSensor(self.name), Sensor(self.name)
        self.wrapped, self.counted = self.magnet.wrapped, self.magnet.counted

    def configure(self) -> None:
        given = self.config.magnet_sensor
        clockwise = given.sensor_direction.name == "CLOCKWISE_POSITIVE"
        self.since_boot.invert(clockwise)
        self.magnet.configure(
            clockwise, given.magnet_offset, given.absolute_sensor_discontinuity_point
        )

    def measure(self) -> None:
        if readings := self.registry.read(self.name, EncoderReadings):
            self.magnet.show(readings)
            self.since_boot.show(*readings)

    def set_position(self, position: float) -> None:
        self.magnet.set_position(position)

    def settings(self) -> CodeSettings:
        return {"sampling": self.sampling() | {"counts_per_turn": CANCODER_COUNTS}}


class Canrange(CtreDevice):
    """The model file may have it as a switch. It then reads 0 m when pressed, and else nothing."""

    MODELLED: ClassVar[Mapping[str, str]] = {"proximity_params": "*"}
    readings, is_detected = NOTHING_SEEN, False

    def measure(self) -> None:
        if readings := self.registry.read(self.name, DistanceReadings):
            self.readings = readings
        elif self.registry.read(self.name, SwitchReadings):
            self.readings = (
                NOTHING_SEEN if is_high(self.registry, self.name) else DistanceReadings()
            )
        near = self.config.proximity_params
        margin = near.proximity_hysteresis if self.is_detected else -near.proximity_hysteresis
        distance, sees = self.readings
        self.is_detected = distance < near.proximity_threshold + margin and bool(sees)


class _CandiPart(Model):
    """The model file has no CANdi, but only what is plugged into it, so each carries its rates."""

    _sampling: Sampling | None = None

    def sample_as(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self.note_change()

    def settings(self) -> CodeSettings:
        return {"sampling": self._sampling or {}}


class Candi(CtreDevice):
    """A switch on one of its inputs connects that input to ground."""

    MODELLED: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("digital_inputs", "quadrature", "pwm1", "pwm2"), "*"
    )

    def set_up(self) -> None:
        self.pwms = {port: AbsoluteSensor(self.part(port)) for port in ("pwm1", "pwm2")}
        self.quadrature = Sensor(self.part("quadrature"))
        self.sensors = {f"candi_{port}": each.counted for port, each in self.pwms.items()}
        self.sensors["candi_quadrature"] = self.quadrature
        self._used: set[str] = set()
        self.given_states: dict[str, str] = {}  # by the team's own simulation

    def part(self, port: str) -> str:
        return sibling(self.name, f"candi_{port}")

    def use(self, port: str) -> Self:
        """The code has read this input, so something should be plugged into it."""
        if (name := self.part(port)) not in self._used:
            self._used.add(name)
            self.registry.on_making()
        return self

    def parts(self) -> list[str]:
        """Its encoders come first, since the physics samples each of those."""
        return sorted(self.registry.specs.keys() & plugged_into(self.name))

    def made(self) -> Iterable[str]:
        return self._used

    def configure(self) -> None:
        for port, sensor in self.pwms.items():
            given = getattr(self.config, port)
            sensor.configure(
                given.sensor_direction,
                given.absolute_sensor_offset,
                given.absolute_sensor_discontinuity_point,
            )
        given, spec = self.config.quadrature, self.registry.specs.get(self.quadrature.name)
        edges = max(given.quadrature_edges_per_rotation, 1)
        believed = edges / EDGES_PER_PULSE
        pulses = spec.settings.get("pulses_per_rev", believed) if spec else believed
        factor = EDGES_PER_PULSE * pulses / edges
        self.quadrature.invert(given.sensor_direction)
        self.quadrature.position_factor = self.quadrature.velocity_factor = factor

    def measure(self) -> None:
        for sensor in self.pwms.values():
            sensor.show(self.registry.read(sensor.counted.name, EncoderReadings))
        if readings := self.registry.read(self.quadrature.name, EncoderReadings):
            self.quadrature.show(*readings)

    def set_position(self, position: float) -> None:
        self.quadrature.set_position(position)

    def state(self, port: str) -> str:
        """LOW, HIGH or FLOATING. If the code looks for HIGH, the sensor is taken to give that."""
        if (given := self.given_states.get(port, "FLOATING")) != "FLOATING":
            return given
        if not is_high(self.registry, self.part(port)):
            return "LOW"
        floats = getattr(self.config.digital_inputs, f"{port}_float_state").name
        if floats in ("PULL_HIGH", "BUS_KEEPER") or self._closing(port).endswith("HIGH"):
            return "HIGH"
        return "LOW" if floats == "PULL_LOW" else "FLOATING"

    def _closing(self, port: str) -> str:
        """Such as "CLOSE_WHEN_NOT_FLOATING"."""
        return str(getattr(self.config.digital_inputs, f"{port}_close_state").name)

    def is_closed(self, port: str) -> bool:
        """For "s1" or "s2"."""
        closing = self._closing(port)
        return closing.endswith(self.state(port)) != ("_NOT_" in closing)

    def plan_frames(self) -> None:
        super().plan_frames()
        self.configure()  # The model file has the quadrature encoder's pulses.
        for name in self.parts():
            self.registry.model(_CandiPart, name).sample_as(self.sampling(name))


class Candle(CtreDevice):
    """Lights move nothing, so a model file has no place for it."""

    def made(self) -> Iterable[str]:
        return ()
