"""CTRE's Talon FX and Talon FXS.

The Talon's loops run in the simulator. `config` and `request` are CTRE's plain Python objects.
"""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple, cast

from frcsim_bridge.models import (
    talon_description,
    talon_differential,
    talon_feedback,
    talon_settings,
)
from frcsim_bridge.models.catalog import ENDS, kind_of, plugged_into, sibling
from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.ctre_sensors import Candi, Canrange
from frcsim_bridge.models.inputs import is_high
from frcsim_bridge.models.sensor import Sensor
from frcsim_bridge.models.talon_settings import FOLLOWING, KINDS, NEUTRAL, Kind
from frcsim_bridge.settings import CodeSettings, Sampling, SpeedFilter
from frcsim_bridge.wire import Control, Mode, MotorReadings

NO_REQUEST = SimpleNamespace()
TALONS = ("talonfx", "talonfxs")
ROTOR_COUNTS = 2048  # in a turn
TICK = 0.001  # s
AT_LIMIT = 0.98  # of a current limit, from which it counts as limiting

_settings_fields: dict[type, Callable[[Any], object]] = {}  # by the class of a request


class Limit(NamedTuple):
    """One end's limit switch."""

    end: str
    device: str
    is_normally_closed: bool
    is_enabled: bool
    sets_position_to: float | None

    @property
    def is_sensor(self) -> bool:
        """A CANrange's or a CANdi's own settings say when it is closed, so it acts once a frame."""
        return self.device.startswith(("canrange", "candi"))


def _fields_in_settings(request: Any, kind: Kind) -> object:
    if (getter := _settings_fields.get(type(request))) is None:
        names = sorted(vars(request).keys() - talon_settings.commanded_fields(kind))
        getter = _settings_fields[type(request)] = operator.attrgetter("__class__", *names)
    return getter(request)


class Talon(CtreDevice):
    MODELLED: ClassVar[Mapping[str, str]] = talon_settings.MODELLED
    FAULTS: ClassVar[Collection[str]] = (
        *(f"{end}_{kind}_limit" for end in ENDS for kind in ("hard", "soft")),
        *("stator_curr_limit", "supply_curr_limit"),
    )

    def set_up(self) -> None:
        self.rotor = Sensor(self.name)
        self.feedback = talon_feedback.Feedback(self, self.rotor)
        self.readings = MotorReadings()
        # What the code has asked for, and what its loop runs: of a pair of Talons, the average's.
        self.asked: Any = NO_REQUEST
        self.request: Any = NO_REQUEST
        self.differential = talon_differential.Differential(self)
        self._pair_leader = self
        self.to_average = 0.0  # turns from its own position to the pair's average
        self.kind = NEUTRAL
        # The request in the latest command, and the one that the latest readings came from.
        self._commanded = self.running = (self.request, self.kind)
        self.output, self.uses_foc = talon_settings.DUTY, False  # a follower's are its leader's
        self.acceleration = self.profile_acceleration = 0.0
        self._taken, self._velocity, self._rotor_offset = 0, 0.0, 0.0
        self._has_neutral_mode = False  # Until the code sets one, the model file's stands.
        self._sent: tuple[Any, ...] = ()  # what its settings depend on, besides its configuration

    def control(self, request: Any) -> None:
        was_following, self.asked = hasattr(self.asked, "leader_id"), request
        if (kind := KINDS.get(type(request).__name__)) is None:
            request, self.differential.request = talon_differential.split(request)
            kind = KINDS.get(type(request).__name__)
        else:
            self.differential.request = None
        if kind is None:
            self.warn(f"the request {type(self.asked).__name__}", "The motor is in neutral.")
            request, kind = NO_REQUEST, NEUTRAL
        self.request, self.kind = request, kind
        if was_following or kind is FOLLOWING:
            self._take_polarity()

    def _take_polarity(self) -> None:
        """A Follower's is its leader's or the opposite, in its signals as well as in its output."""
        is_clockwise = self._is_clockwise
        if alignment := getattr(self.asked, "motor_alignment", None):
            leader = self._leader()
            is_clockwise = bool(leader and leader.rotor.sign < 0) != (alignment.name == "OPPOSED")
        self.rotor.invert(is_clockwise)

    def set_position(self, position: float) -> None:
        self.feedback.set_position(position)

    def describe(self) -> dict[str, Any]:
        return talon_description.describe(self, self.asked)

    def configure(self) -> None:
        config = self.config
        self._is_clockwise = config.motor_output.inverted.name == "CLOCKWISE_POSITIVE"
        self._take_polarity()
        self._configure_feedback()
        self.limits = {end: self._limit(end) for end in ENDS}
        self._current_limits = talon_settings.current_limits(config)
        self._has_no_motor = (
            "commutation" in self.applied
            and config.commutation.motor_arrangement.name == "DISABLED"
        )
        self._wired = [each for each in self.limits.values() if each.device in self.registry.specs]
        self.registry.on_making()

    def _configure_feedback(self) -> None:
        given = talon_feedback.group_of(self.config)
        source = talon_feedback.source_of(given)
        if hasattr(self.config, "feedback"):  # Only a Talon FX has this offset.
            self.rotor.zero -= given.feedback_rotor_offset - self._rotor_offset
            self._rotor_offset = given.feedback_rotor_offset
        if source not in talon_feedback.SOURCES:
            self.warn(f"the feedback source {source}", "Its position and velocity stay at 0.")
        kind = talon_feedback.SOURCES.get(source, talon_feedback.Absent)
        if type(self.feedback) is not kind:
            self.feedback = kind(self, self.rotor)
        self.feedback.configure(given)

    def _limit(self, end: str) -> Limit:
        def setting(name: str) -> Any:
            return getattr(self.config.hardware_limit_switch, f"{end}_limit_{name}")

        source, host, device = setting("source").name, self.name, ""
        if source == "REMOTE_TALON_FX":
            host = self._other_talon(setting("remote_sensor_id"))
        if source in ("LIMIT_SWITCH_PIN", "REMOTE_TALON_FX"):
            device = sibling(host, f"{kind_of(host)}_{end}_limit")
        elif source == "REMOTE_CANRANGE":
            device = self.peer("canrange", setting("remote_sensor_id"))
        elif source.startswith("REMOTE_CANDI"):
            candi = self.peer("candi", setting("remote_sensor_id"))
            device = sibling(candi, source.removeprefix("REMOTE_").lower())
        elif source != "DISABLED":
            self.warn(f"the limit source {source}", "It is never pressed.")
        is_closed = bool(device) and setting("type").name == "NORMALLY_CLOSED"
        position = setting("autoset_position_value") if setting("autoset_position_enable") else None
        return Limit(end, device, is_closed, setting("enable"), position)

    def _other_talon(self, number: int) -> str:
        """A request names a Talon by its id alone, whichever kind it is."""
        registry, kinds = self.registry, (self.address.kind, *TALONS)
        names = [self.peer(kind, number) for kind in kinds]
        for name in names:
            if name in registry.models or name in registry.specs:
                return name
        return names[0]

    def plan_frames(self) -> None:
        """What the model file has plugged in is known only once the simulator is there."""
        super().plan_frames()
        self.configure()

    def measure(self) -> None:
        before, self.running = self.readings, self._commanded
        if readings := self.registry.read(self.name, MotorReadings):
            self.readings = readings
            self.rotor.show(readings.angle, readings.speed)
        self.feedback.measure()
        if passed := ((taken := self.taken()) - self._taken) / 1e6:
            self._taken, velocity = taken, self.velocity
            self.acceleration, self._velocity = (velocity - self._velocity) / passed, velocity
            change = self.readings.profile_velocity - before.profile_velocity
            self.profile_acceleration = change / passed
        for limit in self._wired:
            if limit.sets_position_to is not None and self.is_pressed(limit):
                self.set_position(limit.sets_position_to)

    def is_open(self, end: str) -> bool:
        name, models = self.limits[end].device, self.registry.models
        if isinstance(canrange := models.get(name), Canrange):
            return not canrange.is_detected
        if name.startswith("candi") and isinstance(
            candi := models.get(sibling(name, "candi")), Candi
        ):
            return not candi.is_closed(kind_of(name).removeprefix("candi_"))
        return is_high(self.registry, name)

    def is_pressed(self, limit: Limit) -> bool:
        return self.is_open(limit.end) == limit.is_normally_closed

    def _pressed(self) -> list[Limit]:
        return [limit for limit in self._wired if self.is_pressed(limit)]

    @property
    def is_enabled(self) -> bool:
        return (latest := self.registry.latest) is not None and latest.mode != Mode.DISABLED

    @property
    def position(self) -> float:
        return self.feedback.sensor.position

    @property
    def velocity(self) -> float:
        return self.feedback.speed_sensor.velocity

    @property
    def voltage(self) -> float:
        return self.rotor.sign * self.readings.voltage

    @property
    def duty(self) -> float:
        return min(max(self.voltage / max(self.readings.bus_voltage, 1.0), -1.0), 1.0)

    @property
    def torque_current(self) -> float:
        return self.rotor.sign * self.readings.current

    @property
    def supply_current(self) -> float:
        return self.duty * self.torque_current

    def faults(self) -> Collection[str]:
        found = [f"{each.end}_hard_limit" for each in self._pressed()] if self._wired else []
        soft, request = self.config.software_limit_switch, self.running[0]
        if soft.forward_soft_limit_enable and self.position >= soft.forward_soft_limit_threshold:
            found.append("forward_soft_limit")
        if soft.reverse_soft_limit_enable and self.position <= soft.reverse_soft_limit_threshold:
            found.append("reverse_soft_limit")
        if getattr(request, "limit_forward_motion", False):
            found.append("forward_hard_limit")
        if getattr(request, "limit_reverse_motion", False):
            found.append("reverse_hard_limit")
        limits, amps = self._current_limits, abs(self.readings.current) / AT_LIMIT
        if self.readings.voltage and amps >= limits["stall_limit"]:
            found.append("stator_curr_limit")
        if (most := limits.get("supply_limit")) is not None:
            lower = min(most, limits.get("lower_supply_limit", most))
            supply = self.supply_current if amps >= lower else 0.0
            if supply >= AT_LIMIT * most or AT_LIMIT * lower <= supply <= lower / AT_LIMIT:
                found.append("supply_curr_limit")
        return found

    def talon_at(self, number: int) -> "Talon | None":
        other = self.registry.models.get(self._other_talon(number))
        return other if isinstance(other, Talon) else None

    def _leader(self) -> "Talon | None":
        return self.talon_at(self.asked.leader_id)

    def _run_pair(self) -> tuple[float, float]:
        """The difference's part of its output, and the average's velocity less its own."""
        self._pair_leader, self.to_average = self, 0.0
        if type(self.asked).__name__ in talon_differential.FOLLOWERS:
            self.request, self.kind = self.asked, FOLLOWING
            if (leader := self._leader()) and leader.differential.request is not None:
                self._take_polarity()
                self._pair_leader, self.request, self.kind = leader, leader.request, leader.kind
        if (pair := self._pair_leader.differential).request is None:
            return 0.0, 0.0
        position, velocity = pair.average()
        self.to_average = position - self.position
        return pair.run() * (1 if self._pair_leader is self else -1), velocity - self.velocity

    def command(self, role: str) -> Sequence[float]:
        more, unseen = self._run_pair()
        request, kind, sensor = self.request, self.kind, self.feedback.sensor
        self._commanded, followed = (request, kind), None
        if kind is FOLLOWING and (leader := self._leader()):
            self._take_polarity()
            followed = (leader.kind.output, leader.uses_foc, leader.output, leader.rotor.sign)
        # Working out the settings takes too long to do in every loop.
        inputs = (
            (_fields_in_settings(request, kind), followed, self.is_enabled),
            (sensor.sign, sensor.zero, self.feedback.period, self.to_average),
            [limit for limit in self._pressed() if limit.is_sensor] if self._wired else [],
        )
        if inputs != self._sent:
            self._sent = inputs
            self.note_change()
        if self._has_no_motor and kind is not NEUTRAL:
            self.registry.warnings[f"{self.name} motor"] = (
                f"[controller.no-motor] {self.name}: Its commutation.motor_arrangement is "
                "DISABLED, so it drives nothing. Set that to the motor that it has."
            )
            return Control.NEUTRAL, 0.0, 0.0
        if not kind.setpoint:
            return kind.control, 0.0, 0.0
        setpoint, config = getattr(request, kind.setpoint), self._pair_leader.config
        if kind.control < Control.VELOCITY:
            return kind.control, setpoint, more
        more += talon_settings.feedforward(config, request, kind)
        if unseen := unseen + self.feedback.unseen_velocity:
            gains = talon_settings.gains_of(config, request)
            if kind.control == Control.VELOCITY:  # By the setpoint, so that the integral sees it.
                return kind.control, setpoint - unseen, more + gains.k_v * unseen
            more -= unseen * (gains.k_d if kind.setpoint == "position" else gains.k_p)
        return kind.control, setpoint, more

    def _following(self) -> dict[str, Any]:
        request, leader = self.request, self._leader()
        direction = self.rotor.sign * (leader.rotor.sign if leader else 1.0)
        if leader:
            self.output, self.uses_foc = leader.output, leader.uses_foc
        return {
            "leader": self._other_talon(request.leader_id),
            "follow_direction": direction,
            "output_low": -talon_settings.EVERYWHERE,
            "output_high": talon_settings.EVERYWHERE,
        }

    @property
    def brakes(self) -> bool:
        """In neutral."""
        asked = talon_settings.brakes(self.request) if self.is_enabled else None
        return self.config.motor_output.neutral_mode.name == "BRAKE" if asked is None else asked

    def _sampling(self, name: str) -> Sampling:
        """CTRE doesn't publish a Talon's own filter, so only one that the code asks for lags."""
        if (lag := self.feedback.given.velocity_filter_time_constant) <= 0:
            return self.sampling(name)
        speed_filter = SpeedFilter(period=TICK, window=TICK, depth=1, time_constant=lag)
        return self.sampling(name) | {"speed_filter": speed_filter}

    def settings(self) -> CodeSettings:
        config, request, kind = self._pair_leader.config, self.request, self.kind
        settings = {
            "sampling": self._sampling(self.name) | {"counts_per_turn": ROTOR_COUNTS},
            "direction": self.rotor.sign,
            **self._current_limits,
            **self.feedback.settings(),
        }
        settings["position_offset"] += self.to_average
        if isinstance(self.feedback, talon_feedback.Quadrature):
            name = self.feedback.sensor.name
            settings["plugged_in"] = {name: self._sampling(name)}
        self.output = kind.output
        self.uses_foc = bool(getattr(request, "enable_foc", kind.output is talon_settings.AMPS))
        if kind is FOLLOWING:
            settings |= self._following()
        else:
            settings |= talon_settings.output_settings(config, request, kind.output)
        if kind.control >= Control.VELOCITY:
            settings |= talon_settings.loop_settings(config, request, kind)
        if kind is not FOLLOWING and not getattr(request, "ignore_hardware_limits", False):
            settings |= self._switch_settings()
        self._has_neutral_mode |= "motor_output" in self.applied
        self._has_neutral_mode |= talon_settings.brakes(request) is not None
        if self._has_neutral_mode:
            settings["brakes"] = self.brakes
        settings |= {"output_unit": self.output.unit, "foc": self.uses_foc}
        return cast(CodeSettings, settings)

    def _switch_settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for limit in (each for each in self._wired if each.is_enabled):
            if not limit.is_sensor:
                switch = {"device": limit.device, "blocks_when_high": limit.is_normally_closed}
                settings[f"{limit.end}_switch"] = switch
            elif self.is_pressed(limit) and limit.end == "forward":
                settings["soft_high"] = -talon_settings.EVERYWHERE
            elif self.is_pressed(limit):
                settings["soft_low"] = talon_settings.EVERYWHERE
        return settings

    def made(self) -> Iterator[str]:
        yield self.name
        if isinstance(self.feedback, talon_feedback.Remote):
            yield self.feedback.remote.name
        yield from (limit.device for limit in self._wired)
        yield from self.registry.specs.keys() & plugged_into(self.name)
