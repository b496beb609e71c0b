"""The output of a Talon that the model file lacks, for the team's own simulation of its mechanism.

The physics has no such motor, so its loop runs here, whenever that simulation asks for it.
"""

import math
from typing import Any

from frcsim_bridge.adapters.phoenix6 import talon_readings
from frcsim_bridge.models.outputs import limited
from frcsim_bridge.models.talon import TICK, Talon
from frcsim_bridge.wire import Control, MotorReadings

# With FOC, in Ω and rad/s per volt, by the value of Phoenix's MotorType: a Kraken X60 and an X44.
WINDINGS = ((0.0248, 50.8), (0.0365, 64.7))
NOT_OBEYED = {  # by the name in the simulator's settings
    "open_ramp": "a ramp",
    "closed_ramp": "a ramp",
    "jerk": "Motion Magic's jerk",
    "expo_velocity_volts": "Motion Magic Expo's curve",
}


class TeamMotor:
    def __init__(self, talon: Talon) -> None:
        self.talon, self.winding = talon, WINDINGS[0]
        self._time, self._control = talon.registry.now, Control.NEUTRAL
        talon.registry.team_readings.setdefault(talon.name, MotorReadings())
        talon.measure()

    def _note(self, **changes: float) -> None:
        team_readings, name = self.talon.registry.team_readings, self.talon.name
        team_readings[name] = team_readings[name]._replace(**changes)
        self.talon.measure()

    def _advance_profile(self, settings: Any, control: int, goal: float, seconds: float) -> None:
        """A trapezoid, which goes towards the goal as fast as can still stop there."""
        readings = self.talon.readings
        position, velocity = readings.profile_position, readings.profile_velocity
        rate, cruise = settings.get("acceleration", 0.0), settings["cruise_velocity"] or math.inf
        if "expo_velocity_volts" in settings:
            volts = self.talon.registry.voltage
            rate = volts / settings["expo_acceleration_volts"]
            cruise = min(cruise, volts / settings["expo_velocity_volts"])
        step = rate * TICK
        for _ in range(round(seconds / TICK)):
            wanted = goal
            if control == Control.PROFILED_POSITION:
                left = math.remainder(goal - position, 1.0) if settings["wrap"] else goal - position
                stoppable = math.sqrt((step / 2) ** 2 + 2 * rate * abs(left)) - step / 2
                wanted = math.copysign(min(cruise, stoppable, abs(left) / TICK), left)
            velocity += limited(wanted - velocity, -step, step)
            position += velocity * TICK
        self._note(profile_position=position, profile_velocity=velocity)

    def _output(self, settings: Any, seconds: float) -> float:
        """In the request's unit, positive forwards."""
        talon = self.talon
        control, setpoint, _ = talon.command("onboard_motor")
        control = Control(int(control)) if talon.is_enabled else Control.NEUTRAL
        if control != self._control:
            self._control = control
            self._note(integral=0, profile_position=talon.position, profile_velocity=talon.velocity)
        if control < Control.VELOCITY:
            return setpoint if control else 0.0
        if control > Control.POSITION:
            self._advance_profile(settings, control, setpoint, seconds)
        talon.measure()
        gained = settings["integral_gain"] * talon_readings.loop(talon).error * seconds
        self._note(integral=talon.readings.integral + gained)
        return talon_readings.loop(talon).output

    def _is_stopped(self, settings: Any, output: float) -> bool:
        talon, end = self.talon, "forward" if output > 0 else "reverse"
        soft = settings.get("soft_high" if output > 0 else "soft_low")
        limit = talon.limits[end]
        return (limit.is_enabled and talon.is_pressed(limit)) or (
            soft is not None and output * (talon.position - soft) >= 0
        )

    def run(self) -> None:
        """Bring its voltage and current up to date."""
        talon, registry = self.talon, self.talon.registry
        seconds, self._time = registry.now - self._time, registry.now
        settings: Any = talon.settings()
        for name, what in NOT_OBEYED.items():
            if settings.get(name):
                talon.warn(f"{what} on a Talon that the model lacks", "Add it to the model.")
        (ohms, speed_constant), bus = self.winding, registry.voltage
        output = self._output(settings, seconds)
        output = limited(output, settings["output_low"], settings["output_high"])
        output *= 0.0 if self._is_stopped(settings, output) else talon.rotor.sign
        source, unit = talon.readings.speed / speed_constant, settings["output_unit"]
        volts = {"duty": output * bus, "volts": output, "amps": source + output * ohms}[unit]
        if isinstance(leader := registry.models.get(settings.get("leader", "")), Talon):
            volts = output = settings["follow_direction"] * leader.readings.voltage
        most = settings["stall_limit"] * ohms
        volts = limited(limited(volts, source - most, source + most), -bus, bus) if output else 0.0
        amps = (volts - source) / ohms if output or talon.brakes else 0.0
        self._note(voltage=volts, current=amps, bus_voltage=bus)
