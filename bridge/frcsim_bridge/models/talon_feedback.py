"""Where a Talon's position and velocity come from. Each source gives the mechanism's turns."""

import math
from typing import Any

from frcsim_bridge.models.catalog import kind_of, sibling
from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.ctre_sensors import AbsoluteSensor, Cancoder, Candi
from frcsim_bridge.models.pigeon import Pigeon
from frcsim_bridge.models.sensor import EDGES_PER_PULSE, Sensor
from frcsim_bridge.wire import EncoderReadings


def group_of(config: Any) -> Any:
    """The settings for feedback, which a Talon FX and a Talon FXS name differently."""
    return getattr(config, "feedback", None) or config.external_feedback


def source_of(group: Any) -> str:
    """The name of the sensor that such a group chooses, such as "FUSED_CANCODER"."""
    source = getattr(group, "feedback_sensor_source", None)
    return str((source or group.external_feedback_sensor_source).name)


class Feedback:
    """The rotor's own sensor, which the Talon measures itself."""

    def __init__(self, talon: CtreDevice, rotor: Sensor) -> None:
        self.talon, self.rotor = talon, rotor
        self.sensor = self.speed_sensor = rotor

    def configure(self, given: Any) -> None:
        """`given` is the group of settings for feedback."""
        self.given = given
        self._scale(self.sensor, 1.0)

    def _scale(self, sensor: Sensor, sensor_turns: float) -> None:
        factor = sensor_turns / (self.given.sensor_to_mechanism_ratio or 1.0)
        sensor.position_factor = sensor.velocity_factor = factor

    def measure(self) -> None:
        pass

    def set_position(self, position: float) -> None:
        self.sensor.set_position(position)

    @property
    def period(self) -> float:
        """The seconds between the reports that the loop gets; 0 if it gets one at every tick."""
        return 0.0

    @property
    def unseen_velocity(self) -> float:
        """What the simulator's loop doesn't measure for itself."""
        return 0.0

    def settings(self) -> dict[str, Any]:
        carried = self.talon.registry.carried_angle(self.sensor.name)
        return {
            **self.sensor.feedback(carried),
            "speed_sensor": self.speed_sensor.name,
            "velocity_scale": self.speed_sensor.feedback()["velocity_scale"],
            "sensor_period": self.period,
        }


class Absent(Feedback):
    """A source that isn't simulated, which stays at zero."""

    def __init__(self, talon: CtreDevice, rotor: Sensor) -> None:
        super().__init__(talon, rotor)
        self.sensor = self.speed_sensor = Sensor("")


class Gyro(Absent):
    """One of a Pigeon's angles. The loop gets it once a frame, as its sensor's zero."""

    def configure(self, given: Any) -> None:
        super().configure(given)
        self._axis = source_of(given).rpartition("_")[2]

    def measure(self) -> None:
        given, axis = self.given, self._axis
        name = self.talon.peer("pigeon2", given.feedback_remote_sensor_id)
        if not isinstance(pigeon := self.talon.registry.models.get(name), Pigeon):
            self.talon.warn("feedback from a Pigeon that the code hasn't made", "It stays at 0.")
            return
        pigeon.measure()
        index = ("ROLL", "PITCH", "YAW").index(axis)
        turns = (pigeon.roll / math.tau, pigeon.pitch / math.tau, pigeon.yaw.unscaled)
        rates = pigeon.world_rate() if axis == "YAW" else pigeon.device_rate()
        self.sensor.zero, self.sensor.speed = -turns[index], rates[index] / 360

    def set_position(self, position: float) -> None:
        """The Pigeon's own angle stands."""

    @property
    def unseen_velocity(self) -> float:
        return self.sensor.velocity


class Remote(Feedback):
    """A CANcoder, or an encoder on a CANdi, as late as its frames make it."""

    def configure(self, given: Any) -> None:
        port = source_of(given).partition("CANDI_")[2].lower()
        kind, self._signal = ("candi", f"{port}_position") if port else ("cancoder", "position")
        self._host = self.talon.peer(kind, given.feedback_remote_sensor_id)
        name = sibling(self._host, f"candi_{port}") if port else self._host
        self.sensor = self.speed_sensor = self.remote = Sensor(name)
        self._unmade = AbsoluteSensor(name)  # The code need not make a CANcoder to use one.
        self._unmade.configure(False, 0.0, 0.5)
        super().configure(given)

    def measure(self) -> None:
        registry, remote = self.talon.registry, self.remote
        if isinstance(host := registry.models.get(self._host), Cancoder):
            host.measure()
            counted = host.counted
        elif isinstance(host, Candi):
            host.measure()
            counted = host.sensors[kind_of(remote.name)]
        else:
            self._unmade.show(registry.read(remote.name, EncoderReadings))
            counted = self._unmade.counted
        if counted.position_factor != 1.0:  # The code has a quadrature encoder's edges wrong.
            self._scale(remote, counted.position_factor)
        remote.sign, remote.zero = counted.sign, counted.zero
        remote.turns, remote.speed = counted.turns, counted.speed

    def set_position(self, position: float) -> None:
        """The CANcoder's own position stands."""

    @property
    def period(self) -> float:
        host = self.talon.registry.models.get(self._host)
        return host.period(self._signal) if isinstance(host, CtreDevice) else 0.01


class Fused(Remote):
    """The CANcoder's position with no delay, and the rotor's velocity."""

    def configure(self, given: Any) -> None:
        super().configure(given)
        self.speed_sensor = Sensor(self.rotor.name)
        self._scale(self.speed_sensor, 1 / (given.rotor_to_sensor_ratio or 1.0))

    def measure(self) -> None:
        super().measure()
        geared, rotor = self.speed_sensor, self.rotor
        geared.sign, geared.turns, geared.speed = rotor.sign, rotor.turns, rotor.speed

    @property
    def period(self) -> float:
        return 0.0


class Synced(Fused):
    """The rotor's sensor, set to the CANcoder's position whenever either is set up anew."""

    def configure(self, given: Any) -> None:
        super().configure(given)
        self.sensor, self._synced = self.speed_sensor, (0.0, 0.0)

    def measure(self) -> None:
        super().measure()
        remote = self.remote
        if remote.turns is not None and self._synced != (remote.sign, remote.zero):
            self._synced = (remote.sign, remote.zero)
            self.sensor.set_position(remote.position)


class Quadrature(Feedback):
    """An encoder on a Talon FXS's data port."""

    def __init__(self, talon: CtreDevice, rotor: Sensor) -> None:
        super().__init__(talon, rotor)
        self.sensor = self.speed_sensor = Sensor(sibling(talon.name, "talonfxs_quadrature"))

    def _is_inverted(self) -> bool:
        return bool((self.rotor.sign < 0) != (self.given.sensor_phase.name == "OPPOSED"))

    def configure(self, given: Any) -> None:
        self.given, edges = given, given.quadrature_edges_per_rotation or 1
        spec = self.talon.registry.specs.get(self.sensor.name)
        pulses = spec.settings.get("pulses_per_rev") if spec else None
        self._scale(self.sensor, EDGES_PER_PULSE * pulses / edges if pulses else 1.0)
        self.sensor.invert(self._is_inverted())

    def measure(self) -> None:
        if readings := self.talon.registry.read(self.sensor.name, EncoderReadings):
            self.sensor.show(*readings)


class PulseWidth(Quadrature):
    """An absolute encoder on a Talon FXS's data port."""

    def __init__(self, talon: CtreDevice, rotor: Sensor) -> None:
        super().__init__(talon, rotor)
        self.absolute = AbsoluteSensor(sibling(talon.name, "talonfxs_pulse_width"))
        self.sensor = self.speed_sensor = self.absolute.counted

    def configure(self, given: Any) -> None:
        Feedback.configure(self, given)
        self._scale(self.absolute.wrapped, 1.0)
        offset, top = given.absolute_sensor_offset, given.absolute_sensor_discontinuity_point
        self.absolute.configure(self._is_inverted(), offset, top)

    def measure(self) -> None:
        self.absolute.show(self.talon.registry.read(self.sensor.name, EncoderReadings))

    def set_position(self, position: float) -> None:
        self.absolute.set_position(position)


# By the name of Phoenix's value for the source.
SOURCES: dict[str, type[Feedback]] = {
    "ROTOR_SENSOR": Feedback,
    "COMMUTATION": Feedback,
    **{
        f"{use}_{sensor}": kind
        for use, kind in (("REMOTE", Remote), ("FUSED", Fused), ("SYNC", Synced))
        for sensor in ("CANCODER", "CANDI_PWM1", "CANDI_PWM2", "CANDI_QUADRATURE")
    },
    **{f"REMOTE_PIGEON2_{axis}": Gyro for axis in ("YAW", "PITCH", "ROLL")},
    "QUADRATURE": Quadrature,
    "PULSE_WIDTH": PulseWidth,
}
