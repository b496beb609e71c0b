"""One robot in a session: its machine, its driver station, and the link to its code."""

from collections.abc import Sequence

from frcsim_bridge import wire
from frcsim_bridge.events import RobotEvents
from frcsim_py.field.origin import Origin
from frcsim_py.links.link import Link
from frcsim_py.robot.robot import Robot
from frcsim_py.session.driver_station import DriverStation
from frcsim_py.session.exchange import Exchange
from frcsim_py.session.own_routines import OwnRoutines
from frcsim_py.session.program import Program


class Player(Exchange):
    def __init__(self, robot: Robot, link: Link, station: DriverStation, origin: Origin) -> None:
        """`origin` is that of the poses that its code has."""
        super().__init__(robot.harness, link, station)
        self.robot = robot
        self.model_file = ""  # for messages
        self.model_text: str | None = None  # of a built-in robot whose model suits the field
        self.has_code = True  # false for a built-in robot
        self.has_ctre_firmware = False  # whether that runs its Talons' loops, not the physics
        self._battery = robot.battery.row("batteries")
        self._brownouts_shown = 0
        self.program = Program(robot, origin)
        self.own_routines = OwnRoutines(self, robot.model.setup.routine)
        if robot.model.code.real_robot:
            station.events["real_robot"] = True
        if robot.model.code.asserts:
            station.events["asserts"] = True
        for camera in robot.cameras:
            station.events.setdefault("cameras", []).append(camera.name)
            camera.coprocessor.set_origin(origin)
            self.watch(*camera.coprocessor.requests)

    def readings(self, time: int, match_time: float) -> wire.Readings:
        battery = self._battery
        if self.own_routines.routines:
            self.own_routines.take_choices()
        position, orientation = self.program.origin.placement(*self.robot.placement())
        # A brownout can come and go between two frames, and the code should still hear of it.
        brownouts = battery.brownouts
        browned_out = battery.browned_out or brownouts > self._brownouts_shown
        self._brownouts_shown = brownouts
        for camera in self.robot.cameras:
            self.outbox += camera.deliver(time)
        pose = (*position, *orientation)
        return self._readings(time, match_time, browned_out, battery.voltage, battery.current, pose)

    def obey(self, numbers: Sequence[float], events: RobotEvents) -> None:
        if events:
            self.program.hear(events, self.station.mode)
            if "choosers" in events:
                self.program.choosers = self.own_routines.as_chooser() | events["choosers"]
            if self.program.found_at is not None:
                self.station.events["localize"], self.program.found_at = self.program.found_at, None
        self.program.mode = self.station.mode
        super().obey(numbers, events)

    def warnings(self) -> list[str]:
        in_model = self.robot.harness.keys
        in_code = self.reports.get("devices", list(in_model))
        found = [
            f"[device.not-in-code] {key}: The model has {name}, but the code never makes it."
            for name, key in in_model.items()
            if name not in in_code
        ]
        found += [
            f"[device.not-in-model] The code makes {name}, but the model doesn't have it, "
            "so it is connected to nothing."
            for name in in_code
            if name not in in_model
        ]
        found += self.reports.get("warnings", [])
        found += self.robot.warnings()
        found += self.program.warnings([name for name in in_model if name not in in_code])
        if count := self._battery.brownouts:
            times = f"{count} times" if count > 1 else "once"
            found.append(
                f"[battery.brownout] The battery fell to {self._battery.lowest_voltage:.1f} V, and "
                f"the outputs cut out {times}. Limit the current, or ramp the motors."
            )
        return found
