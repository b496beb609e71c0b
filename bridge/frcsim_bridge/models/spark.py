"""REV's SPARK MAX and SPARK Flex. Their loops run in the simulator, with the code's settings."""

from collections.abc import Iterator, Sequence
from typing import Any

from frcsim_bridge.models import spark_settings
from frcsim_bridge.models.catalog import ENDS, SPARKS, USUAL_BUS, kind_of, sibling
from frcsim_bridge.models.inputs import is_high
from frcsim_bridge.models.outputs import limited
from frcsim_bridge.models.registry import Model, Registry
from frcsim_bridge.models.sensor import Sensor
from frcsim_bridge.models.spark_parameters import SLOTS, Parameters
from frcsim_bridge.settings import CodeSettings, LimitSwitch, TalonSettings
from frcsim_bridge.wire import Control, EncoderReadings, MotorReadings

ANALOG_VOLTS = 3.3  # in one turn of an analog sensor
STOPS_MOTOR, SETS_POSITION = 1, 2  # the bits of a limit switch's behaviour
CONTROLS = {  # by the value of REV's ControlType
    0: Control.DUTY,
    1: Control.VELOCITY,
    2: Control.VOLTS,
    3: Control.POSITION,
    4: Control.CURRENT,
    5: Control.PROFILED_POSITION,
    6: Control.PROFILED_VELOCITY,
}
NEUTRAL = Control.NEUTRAL  # Looking up a member of an enumeration is slow in Python 3.11.
FEEDBACK = {1: "encoder", 2: "analog", 3: "alternate", 4: "absolute"}  # by REV's FeedbackSensor
PARTS = {  # by a sensor's port: where its parameters are
    "encoder": "encoder",
    "alternate": "alternateEncoder",
    "absolute": "absoluteEncoder",
    "analog": "analogSensor",
}


class Spark(Model):
    bus = USUAL_BUS

    def __init__(self, registry: Registry, name: str, brushless: bool = True) -> None:
        super().__init__(registry, name)
        self.brushless, self.parameters, self.readings = brushless, Parameters(), MotorReadings()
        self.sensors = {
            port: Sensor(self.plugged(port), absolute=port in ("absolute", "analog"))
            for port in PARTS
        }
        if brushless:
            self.sensors["encoder"].name = name  # the motor is its own encoder
        self._specs: object = None  # those in which it has looked for its sensors
        self._wired: list[Sensor] = []
        self.used: set[str] = set()  # the ports whose sensors the code has asked for
        self.control, self.slot = Control.DUTY, 0
        self.setpoint, self.feedforward, self.feedforward_is_duty = 0.0, 0.0, False
        self.following_paused = False
        self.new_integral: float | None = None
        self.refresh()
        for other in registry.models.values():
            if isinstance(other, Spark):
                other.note_change()  # it may follow this one

    def plugged(self, port: str) -> str:
        return sibling(self.name, f"spark_{port}")

    def set_parameters(self, values: dict[str, float]) -> None:
        if any(self.parameters.get(name) != value for name, value in values.items()):
            for name, value in values.items():
                self.parameters.set(name, value)
            self.refresh()

    def refresh(self) -> None:
        """Take up a change to the parameters."""
        get = self.parameters.get
        self.direction = -1.0 if get("Inverted") else 1.0
        for port, part in PARTS.items():
            sensor = self.sensors[port]
            sensor.invert(bool(get("Inverted" if sensor.name == self.name else f"{part}.Inverted")))
            # Unconverted, an analog sensor reads V and V/s, and the others turns and RPM.
            per_turn, per_speed = (ANALOG_VOLTS, ANALOG_VOLTS) if port == "analog" else (1, 60)
            sensor.position_factor = per_turn * get(f"{part}.PositionConversionFactor")
            sensor.velocity_factor = per_speed * get(f"{part}.VelocityConversionFactor")
        absolute = self.sensors["absolute"]
        absolute.zero = absolute.sign * get("absoluteEncoder.ZeroOffset")
        middle = 0.0 if get("absoluteEncoder.ZeroCentered") else get("absoluteEncoder.RangeOffset")
        absolute.low = middle - 0.5
        self.feedback = self.sensors.get(FEEDBACK.get(get("closedLoop.FeedbackSensor"), ""))
        self._homing_ends = [end for end in ENDS if self._behavior(end) & SETS_POSITION]
        self.registry.on_making()
        self.note_change()

    def update(self) -> None:
        read, specs = self.registry.read, self.registry.specs
        if specs is not self._specs:
            self._specs = specs
            self._wired = [sensor for sensor in self.sensors.values() if sensor.name in specs]
        motor = read(self.name, MotorReadings)
        self.readings = motor or self.readings
        for sensor in self._wired:
            if now := motor if sensor.name == self.name else read(sensor.name, EncoderReadings):
                if sensor.turns is None:
                    self.note_change()  # its zero is about to be set
                sensor.show(now.angle, now.speed)
        for end in self._homing_ends:
            if self.is_pressed(end) and self.feedback and not self.feedback.absolute:
                self.set_position(self.feedback, self._switch(end, "LimitSwitchPosition"))

    def set_position(self, sensor: Sensor, position: float) -> None:
        sensor.set_position(position)
        self.note_change()

    def set_integral(self, integral: float) -> None:
        self.new_integral = integral
        self.note_change()

    def pause_following(self, paused: bool) -> None:
        self.following_paused = paused
        self.note_change()

    def request(
        self, setpoint: float, control: int, slot: int, feedforward: float, is_duty: int
    ) -> None:
        """The arguments of REV's `setSetpoint`, with its enumerations as numbers."""
        self.setpoint, self.control = setpoint, CONTROLS.get(control, NEUTRAL)
        self.feedforward, self.feedforward_is_duty = feedforward, bool(is_duty)
        if slot != self.slot and 0 <= slot < SLOTS:
            self.slot = slot
            self.note_change()

    def command(self, role: str) -> Sequence[float]:
        volts = self.readings.bus_voltage if self.feedforward_is_duty else 1.0
        return self.control, self.setpoint, self.feedforward * volts

    @property
    def applied_output(self) -> float:
        bus = self.readings.bus_voltage
        return limited(self.direction * self.readings.voltage / bus) if bus else 0.0

    @property
    def output_current(self) -> float:
        return abs(self.readings.current)

    @property
    def analog_volts(self) -> float:
        return ANALOG_VOLTS * self.sensors["analog"].unscaled

    @property
    def leader(self) -> str | None:
        if self.following_paused or not (number := self.parameters.get("FollowerModeLeaderId")):
            return None
        sparkmax, flex = (self.registry.name_for(kind, number, self.bus) for kind in SPARKS)
        return flex if flex in self.registry.models else sparkmax

    def _switch(self, end: str, parameter: str) -> Any:
        return self.parameters.get(f"limitSwitch.{end.title()}{parameter}")

    def _behavior(self, end: str) -> int:
        return int(self._switch(end, "LimitSwitchTriggerBehavior"))

    def _limit(self, end: str) -> LimitSwitch:
        normally_closed = bool(self._switch(end, "SwitchType"))
        return {"device": self.plugged(f"{end}_limit"), "blocks_when_high": normally_closed}

    def is_pressed(self, end: str) -> bool:
        limit = self._limit(end)
        return is_high(self.registry, limit["device"]) == limit["blocks_when_high"]

    def is_at_soft_limit(self, end: str) -> bool:
        name = f"softLimit.{end.title()}SoftLimit"
        if self.feedback is None or not self.parameters.get(f"{name}Enabled"):
            return False
        beyond = self.feedback.position - self.parameters.get(name)
        return bool(beyond >= 0 if end == "forward" else beyond <= 0)

    def is_at_setpoint(self) -> bool:
        if self.feedback is None or self.control < Control.VELOCITY:
            return False
        loop = spark_settings.loop_settings(self.parameters, self.slot)
        by_position = self.control in (Control.POSITION, Control.PROFILED_POSITION)
        error = self.setpoint - (self.feedback.position if by_position else self.feedback.velocity)
        if by_position and (wrap := loop.get("wrap")):
            error = (error + wrap / 2) % wrap - wrap / 2
        return abs(error) <= loop.get("tolerance", 0.0)

    @property
    def lacks_gains(self) -> bool:
        """Whether it is in closed loop with nothing that could move it."""
        gains = ("closedLoop.P", "closedLoop.I", "closedLoop.D", "feedForward.kV")
        closed = self.control >= Control.CURRENT
        return closed and not any(self.parameters.get(gain, self.slot) for gain in gains)

    def settings(self) -> CodeSettings:
        parameters, sensor = self.parameters, self.feedback
        ports = spark_settings.sampling(
            parameters, kind_of(self.name) == "sparkflex", self.brushless
        )
        settings: CodeSettings = {
            **TalonSettings(),  # It has none of these.
            **spark_settings.output_settings(parameters),
            **spark_settings.loop_settings(parameters, self.slot),
            **(sensor.feedback(self.registry.carried_angle(sensor.name)) if sensor else {}),
            "sampling": ports.pop("motor"),
            "plugged_in": {self.plugged(port): sampling for port, sampling in ports.items()},
        }
        if leader := self.leader:
            settings["leader"] = leader
            settings["follow_direction"] = -1.0 if parameters.get("FollowerModeInverted") else 1.0
        if self._behavior("forward") & STOPS_MOTOR:
            settings["forward_switch"] = self._limit("forward")
        if self._behavior("reverse") & STOPS_MOTOR:
            settings["reverse_switch"] = self._limit("reverse")
        if self.new_integral is not None:
            settings["integral"], self.new_integral = self.new_integral, None
        return settings

    def made(self) -> Iterator[str]:
        """Every SPARK obeys its limit switches, whether or not the code asks for them."""
        yield self.name
        specs = self.registry.specs
        for port, sensor in self.sensors.items():
            closes_loop = sensor is self.feedback and (port != "encoder" or sensor.name in specs)
            if port in self.used or closes_loop:
                yield sensor.name
        yield from specs.keys() & {self.plugged(f"{end}_limit") for end in ENDS}

    def describe(self) -> dict[str, Any]:
        settings = self.settings()
        described: dict[str, Any] = {"brushless": self.brushless}
        described["limit_switches"] = {  # for each that must be there, whether it rests closed
            end: is_closed
            for end in ENDS
            if (is_closed := self._limit(end)["blocks_when_high"]) or f"{end}_limit" in self.used
        }
        if "leader" in settings:
            described |= {"leader": settings["leader"], "opposed": settings["follow_direction"] < 0}
        elif settings.get("sensor", self.name) != self.name and (
            settings.keys() & {"proportional", "soft_high", "soft_low"}
        ):
            opposed = settings["position_scale"] * self.direction < 0
            described |= {"sensor": settings["sensor"], "sensor_opposed": opposed}
        return described
