"""CTRE's Talon SRX and Victor SPX. Their loops run in the simulator, as a Talon FX's do."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from frcsim_bridge.models import talon_srx_settings as srx
from frcsim_bridge.models.catalog import ENDS, kind_of, plugged_into, sibling
from frcsim_bridge.models.ctre_sensors import AbsoluteSensor
from frcsim_bridge.models.inputs import is_high
from frcsim_bridge.models.outputs import WithMotorSafety, limited
from frcsim_bridge.models.registry import Registry
from frcsim_bridge.models.sensor import EDGES_PER_PULSE, Sensor
from frcsim_bridge.settings import CodeSettings, Sampling
from frcsim_bridge.wire import Control, EncoderReadings, Mode, MotorReadings

# These are the numbers of Phoenix 5's enumerations.
QUADRATURE, PULSE_WIDTH, REMOTE_0, REMOTE_1, NO_SENSOR = 0, 8, 11, 12, 14  # FeedbackDevice
REMOTE_TALON = 1  # RemoteSensorSource and LimitSwitchSource
OWN_PINS, DEACTIVATED = 0, 3  # LimitSwitchSource
NORMALLY_CLOSED, SWITCH_DISABLED = 1, 2  # LimitSwitchNormal
INVERT, FOLLOW_LEADER, OPPOSE_LEADER = 1, 2, 3  # InvertType
GENERAL_FRAME, FEEDBACK_FRAME = 0x1400, 0x1440  # StatusFrame

USUAL_PERIODS = {GENERAL_FRAME: 10, FEEDBACK_FRAME: 20}  # ms
MAG_ENCODER_PULSES = 1024  # in a turn


class Request(NamedTuple):
    control: Control = Control.DUTY
    setpoint: float = 0.0  # in the code's units
    feedforward: float = 0.0  # duty
    leader: str = ""


class TalonSrx(WithMotorSafety):
    """A Victor SPX is one with nothing plugged into it."""

    def __init__(self, registry: Registry, name: str, config: srx.Config) -> None:
        super().__init__(registry, name)
        self.usual, self.config = config, dict(config)
        self.request, self.slot, self.inversion = Request(), 0, 0
        self.opposes_sensor = self.compensates = self.limits_current = False
        self.uses_sensor = self.uses_pulse_width = False
        self.obeys_switches = self.obeys_soft_limits = True
        self.brakes: bool | None = None  # Until the code sets it, the model file's stands.
        self.new_integral: float | None = None  # a share of full output
        self.periods = dict(USUAL_PERIODS)
        self.readings: MotorReadings | None = None
        self.quadrature = Sensor(sibling(name, "talonsrx_quadrature"))
        self.pulse_width = AbsoluteSensor(sibling(name, "talonsrx_pulse_width"))
        self.pulse_width.configure(False, 0.0, 1.0)
        self.simulated: dict[str, float] = {}  # from the team's simulation, if the model lacks it
        self.sticky_faults: set[str] = set()
        self._sent: tuple[Any, ...] = ()  # what its settings depend on, besides its own setters

    def warn(self, what: str, instead: str = "It has no effect.") -> None:
        self.registry.warn_not_simulated(self.name, what, instead)

    def configure(self, given: srx.Config) -> None:
        for name, value in given.items():
            if value != self.usual[name] and not srx.MODELLED.fullmatch(name):
                self.warn(f"Phoenix 5's setting {name}")
        if any(self.config[name] != value for name, value in given.items()):
            self.config.update(given)
            self.note_change()

    def _other(self, name: str) -> "TalonSrx | None":
        other = self.registry.models.get(name)
        return other if isinstance(other, TalonSrx) and other is not self else None

    @property
    def is_inverted(self) -> bool:
        if self.inversion < FOLLOW_LEADER:
            return self.inversion == INVERT
        leader = self._other(self.request.leader)
        is_leader_inverted = leader is not None and leader.inversion in (INVERT, OPPOSE_LEADER)
        return is_leader_inverted != (self.inversion == OPPOSE_LEADER)

    @property
    def sign(self) -> float:
        return -1.0 if self.is_inverted else 1.0

    def edges(self, sensor: Sensor) -> float:
        """Its units in a turn."""
        spec = self.registry.specs.get(sensor.name)
        pulses = spec.settings.get("pulses_per_rev") if spec else None
        return EDGES_PER_PULSE * (pulses or MAG_ENCODER_PULSES)

    def _source(self, may_be_remote: bool = True) -> tuple[Sensor, float]:
        """The selected sensor, in turns, and the code's units in one of those."""
        config = self.config
        source = config["primaryPID.selectedFeedbackSensor"]
        remote = f"remoteFilter{int(source == REMOTE_1)}.remoteSensor"
        sensor, units = Sensor(""), 1.0
        if kind_of(self.name) == "talonsrx" and source in (QUADRATURE, PULSE_WIDTH):
            absolute = self.pulse_width
            sensor = absolute.wrapped if config["feedbackNotContinuous"] else absolute.counted
            sensor = self.quadrature if source == QUADRATURE else sensor
            units = self.edges(sensor) * self.sign
        elif source in (REMOTE_0, REMOTE_1) and config[f"{remote}Source"] == REMOTE_TALON:
            other = self._other(f"talonsrx:{config[f'{remote}DeviceID']:.0f}")
            if other and may_be_remote:
                sensor, units = other._source(may_be_remote=False)
                units *= self.sign
        elif source not in (QUADRATURE, NO_SENSOR):
            self.warn(
                "a Phoenix 5 sensor that is not an encoder on a Talon SRX",
                "Its position and velocity stay at 0.",
            )
        units *= -1 if self.opposes_sensor else 1
        return sensor, units * config["primaryPID.selectedFeedbackCoefficient"]

    @property
    def selected(self) -> Sensor:
        """In the code's units, and those a second."""
        sensor, units = self._source()
        scaled = copy.copy(sensor)
        scaled.position_factor = scaled.velocity_factor = units
        return scaled

    def use_sensor(self) -> Sensor:
        if not self.uses_sensor:
            self.uses_sensor = True
            self.registry.on_making()
        return self.selected

    def use_pulse_width(self) -> Sensor:
        if not self.uses_pulse_width:
            self.uses_pulse_width = True
            self.registry.on_making()
        return self.pulse_width.counted

    def set_position(self, position: float) -> None:
        sensor, units = self._source()
        if units and sensor.name == self.pulse_width.counted.name:
            self.pulse_width.set_position(position / units)
        elif units:
            sensor.set_position(position / units)

    def update(self) -> None:
        read = self.registry.read
        self.readings = read(self.name, MotorReadings)
        if encoder := read(self.quadrature.name, EncoderReadings):
            self.quadrature.show(*encoder)
        self.pulse_width.show(read(self.pulse_width.counted.name, EncoderReadings))
        self.sticky_faults.update(faults := self.faults())
        for end in ("Forward", "Reverse"):
            if f"{end}LimitSwitch" in faults and self.config[f"clearPositionOnLimit{end[0]}"]:
                self.set_position(0.0)

    def is_closed(self, device: str) -> bool:
        return bool(self.simulated.get(device, not is_high(self.registry, device)))

    def switch(self, end: str) -> tuple[str, bool] | None:
        """The device of one end's limit switch, and whether it is normally closed."""
        source, normal, number = (
            self.config[f"{end}LimitSwitch{name}"] for name in ("Source", "Normal", "DeviceID")
        )
        if source == REMOTE_TALON:
            device = f"talonsrx_{end}_limit:{number:.0f}"
        elif source == OWN_PINS and kind_of(self.name) == "talonsrx":
            device = sibling(self.name, f"talonsrx_{end}_limit")
        else:
            if source not in (OWN_PINS, DEACTIVATED):
                self.warn("a limit switch on a CANifier", "It is never pressed.")
            return None
        is_there = device in self.registry.specs or device in self.simulated
        is_used = is_there and normal != SWITCH_DISABLED
        return (device, normal == NORMALLY_CLOSED) if is_used else None

    def faults(self) -> list[str]:
        """As Phoenix 5 names them."""
        found = []
        for end, direction in zip(ENDS, (1, -1), strict=True):
            if (switch := self.switch(end)) and self.is_closed(switch[0]) != switch[1]:
                found.append(f"{end.title()}LimitSwitch")
            if self.config[f"{end}SoftLimitEnable"]:
                beyond = self.selected.position - self.config[f"{end}SoftLimitThreshold"]
                found += [f"{end.title()}SoftLimit"] if direction * beyond >= 0 else []
        return found

    @property
    def bus_voltage(self) -> float:
        if self.readings is not None:
            return self.readings.bus_voltage
        return self.simulated.get("bus_voltage", self.registry.voltage)

    @property
    def full(self) -> float:
        """A full output, in the unit of the simulator's loop."""
        volts = self.config["voltageCompSaturation"]
        return volts if self.compensates and volts > 0 else 1.0

    @property
    def duty(self) -> float:
        """Before its inversion."""
        if self.readings is not None:
            return limited(self.sign * self.readings.voltage / max(self.bus_voltage, 1.0))
        if leader := self._other(self.request.leader):
            return 0.0 if leader.request.leader else leader.duty
        return self._duty_without_motor()

    def _duty_without_motor(self) -> float:
        """For a team's own simulation of a mechanism that the model file lacks."""
        (control, setpoint, more), latest = self._command(), self.registry.latest
        if control > Control.VOLTS:
            self.warn("the loop of a Talon SRX that the model lacks", "Its output reads 0.")
        if control not in (Control.DUTY, Control.VOLTS) or not latest:
            return 0.0
        config, faults = self.config, " ".join(self.faults())
        duty = limited(
            (setpoint + more) / self.full,
            0.0 if "Reverse" in faults else config["peakOutputReverse"],
            0.0 if "Forward" in faults else config["peakOutputForward"],
        )
        if latest.mode == Mode.DISABLED or abs(duty) < config["neutralDeadband"]:
            return 0.0
        return duty if self.full == 1 else limited(duty * self.full / max(self.bus_voltage, 1.0))

    @property
    def stator_current(self) -> float:
        readings = self.readings
        return abs(readings.current) if readings else self.simulated.get("stator_current", 0.0)

    @property
    def supply_current(self) -> float:
        if self.readings is None:
            return self.simulated.get("supply_current", 0.0)
        return abs(self.duty) * self.stator_current

    @property
    def target(self) -> float:
        """Of its loop at present, in the code's units."""
        control, setpoint, *_ = self.request
        if control == Control.PROFILED_POSITION and self.readings:
            return self.readings.profile_position
        return setpoint * srx.MILLIAMPS if control == Control.CURRENT else setpoint

    @property
    def error(self) -> float:
        control = self.request.control
        if control == Control.CURRENT:
            return self.target - srx.MILLIAMPS * self.supply_current * (-1 if self.duty < 0 else 1)
        if control == Control.VELOCITY:
            return self.target - self.selected.velocity / srx.PER_SECOND
        return self.target - self.selected.position if control > Control.VELOCITY else 0.0

    def gain(self, name: str) -> float:
        """As a share of full output."""
        return self.config[f"slot{self.slot}.{name}"] / srx.FULL

    def _command(self) -> tuple[Control, float, float]:
        (control, setpoint, more, _), full = self.request, self.full
        if control == Control.DUTY:
            duty = srx.at_least_nominal(self.config, limited(setpoint + more))
            return Control.DUTY if full == 1 else Control.VOLTS, full * duty, 0.0
        if control != Control.PROFILED_POSITION:
            more += self.gain("kF") * self.target
        scale = srx.PER_SECOND if control == Control.VELOCITY else 1
        return control, scale * setpoint, full * more

    def command(self, role: str) -> Sequence[float]:
        if not self.alive:
            self.request = Request(Control.NEUTRAL)
        (control, _, more, name), (sensor, units) = self.request, self._source()
        leader = self._other(name)
        inputs = (
            *(control, name, leader and leader.sign, self.sign, sensor.name, sensor.zero, units),
            round(more, 2) if control > Control.VOLTS else 0.0,
            self.registry.specs,
        )
        if inputs != self._sent:
            self._sent = inputs
            self.note_change()
        return self._command()

    def _sampling(self, sensor: Sensor) -> Sampling:
        period = srx.TICK * self.periods[FEEDBACK_FRAME]
        return {
            "counts_per_turn": self.edges(sensor),
            "speed_filter": srx.speed_filter(self.config),
            "periods": dict.fromkeys(EncoderReadings._fields, period),
        }

    def settings(self) -> CodeSettings:
        config, (control, _, more, leader), full = self.config, self.request, self.full
        sensor, period = self.selected, srx.TICK * self.periods[GENERAL_FRAME]
        plugged = (self.quadrature, self.pulse_width.counted) * (kind_of(self.name) == "talonsrx")
        settings: dict[str, Any] = {
            "sampling": {"periods": dict.fromkeys(MotorReadings._fields, period)},
            "plugged_in": {each.name: self._sampling(each) for each in plugged},
            "direction": self.sign,
            "output_unit": "duty" if full == 1 or leader else "volts",
            **sensor.feedback(self.registry.carried_angle(sensor.name)),
            **(srx.current_limits(config) if self.limits_current else {}),
        }
        if leader:
            other = self._other(leader)
            direction = self.sign * (other.sign if other else 1.0)
            settings |= {"leader": leader, "follow_direction": direction}
        else:
            settings |= srx.output_settings(config, full)
            settings |= srx.soft_limits(config) if self.obeys_soft_limits else {}
        if control > Control.VOLTS:
            settings |= srx.loop_settings(config, self.slot, control, full, more)
        for end in ENDS if self.obeys_switches else ():
            if switch := self.switch(end):
                settings[f"{end}_switch"] = {"device": switch[0], "blocks_when_high": switch[1]}
        if self.brakes is not None:
            settings["brakes"] = self.brakes
        if self.new_integral is not None:
            settings["integral"], self.new_integral = full * self.new_integral, None
        return cast(CodeSettings, settings)

    def made(self) -> Iterator[str]:
        """It reads what is plugged in, whether or not the code asks."""
        yield self.name
        yield from self.registry.specs.keys() & plugged_into(self.name)
        if self.uses_sensor and (sensor := self._source()[0].name):
            yield sensor
        if self.uses_pulse_width:
            yield self.pulse_width.counted.name

    def describe(self) -> dict[str, Any]:
        if not (leader := self._other(self.request.leader)):
            return {}
        return {"leader": leader.name, "opposed": self.sign != leader.sign}
