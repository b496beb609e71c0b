"""The search for a launcher: try the controls, play a routine, fit it, and play that again."""

import copy
import math
from dataclasses import replace

from frcsim_bridge.events import Mounting
from frcsim_py.errors import FrcsimError
from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms import aiming, controls, names, routines
from frcsim_py.workflows.discovery.mechanisms.flight import Flights
from frcsim_py.workflows.discovery.mechanisms.joints import find_joints
from frcsim_py.workflows.discovery.mechanisms.loose_encoders import connect_by_name
from frcsim_py.workflows.discovery.mechanisms.machine import (
    LauncherPlan,
    Machine,
    Part,
)
from frcsim_py.workflows.discovery.mechanisms.rehearsal import (
    Attempt,
    DraftStarter,
    Frame,
    Rehearsal,
)
from frcsim_py.workflows.discovery.mechanisms.roles import find_roles, is_running
from frcsim_py.workflows.discovery.mechanisms.search import MOST_PIECE_SENSORS, RANGING, Search
from frcsim_py.workflows.discovery.mechanisms.speed_loops import correct_speeds
from frcsim_py.workflows.discovery.survey import Progress, Survey
from frcsim_py.world.geometry import wrap_angle

MOST_ROUTINES = 3
MOST_PROOFS = 2
FEW_SCORED = 4  # with fewer, a second routine is tried
GOOD_SHARE = 0.75  # of the shots: with this many in, the fit is left as it is
HOPPER_SENSORS = r"beam|ball|fuel|piece|gp\b|hopper|index|feed|kick|magazine"


def _ends(parts: list[Part]) -> list[object]:
    return [(part.homes, part.pushed, [place > 0 for _, place in part.switches]) for part in parts]


class LauncherSearch(Search):
    def __init__(self, found: Survey, starter: DraftStarter, progress: Progress) -> None:
        super().__init__(found, starter, progress)
        self.mounting: Mounting | None = None  # the code's own idea of where the launcher is
        self.flights: Flights | None = None

    def note_field(self, rehearsal: Rehearsal) -> None:
        mountings = rehearsal.player.reports.get("mountings", [])
        self.mounting = max(mountings, key=lambda m: m["position"][2], default=None)
        self.flights = Flights(rehearsal.session.game, self._muzzle()[2])

    def connect_piece_sensors(self) -> None:
        for device in self.switches:
            naming = self.machine.namings[device]
            is_switch = names.has(f"limit|button|{names.HOMING}", naming.words)
            if names.has(HOPPER_SENSORS, naming.words) and not is_switch:
                self.machine.hopper_sensors.append(device)
        for device in self.found.devices:
            is_named = names.has(HOPPER_SENSORS, self.machine.namings[device].words)
            if is_named and self.measures_distance(device, f"{RANGING}|level"):
                self.machine.hopper_gauges.append(device)
        del (
            self.machine.hopper_sensors[MOST_PIECE_SENSORS:],
            self.machine.hopper_gauges[MOST_PIECE_SENSORS:],
        )
        self.switches = [each for each in self.switches if each not in self.machine.hopper_sensors]

    def _muzzle(self) -> tuple[float, float, float]:
        usual = LauncherPlan.position
        x, y, z = self.mounting["position"] if self.mounting else usual
        return x, y, z or usual[2]

    def infer(self) -> None:
        machine = self.machine
        find_joints(machine, self.settings, self.attempts, self.switches)
        find_roles(machine, self.settings, self.attempts)
        connect_by_name(machine, self.loose, self.directions)
        machine.controls = controls.describe(machine, self.attempts)
        if (launcher := machine.launcher) is None:
            return
        aiming.set_feed(launcher, self.attempts)
        launcher.hood, launcher.turret = self._aimer("hood"), self._aimer("turret")
        if self.mounting is not None:
            name, (_, _, height) = self.mounting["name"], self.mounting["position"]
            launcher.position = self._muzzle()
            launcher.position_source = name if height else f"{name}; the height is a GUESS"
            if self.mounting["yaw"]:
                launcher.yaw = Value(self.mounting["yaw"], name)

    def _aimer(self, kind: str) -> Part | None:
        """The launcher's hood or turret.

        One that the code drives on and on, with nothing to stop it, is passed over.
        """
        for part in self.machine.parts:
            angles = [
                abs(frame.motions[part.name].angle)
                for attempt in self.attempts
                for frame in attempt.frames
                if attempt.kind in ("routine", "table")
            ]
            if part.kind == kind and (part.stops or max(angles, default=0) < 2 * math.tau * 100):
                return part
        return None

    def shots_in(self, attempt: Attempt) -> list[Frame]:
        launcher, flights = self.machine.launcher, self.flights
        return aiming.shooting_frames(launcher, attempt, flights) if launcher and flights else []

    def _play(self, name: str, with_table: bool = False) -> Attempt:
        attempt = Attempt("routine", name)
        self.progress(f"Playing {attempt.title}.")
        try:
            with self.starter.open(self.machine) as rehearsal:
                routines.play_routine(rehearsal, attempt)
                if with_table and self.flights is not None:
                    self.attempts += routines.read_table(rehearsal, self.attempts, self.flights)
                    self.attempts += routines.read_pointing(rehearsal, self.attempts, self.flights)
        except FrcsimError as error:
            self.failure = error.cause
        return attempt

    def find_scoring_routine(self) -> Attempt | None:
        shooting = routines.shooting_commands(self.machine.launcher, self.attempts)
        waiting = sorted(
            self.routines,
            key=lambda name: -routines.promise(name, self.calls.get(name, []), shooting),
        )
        parts, has_flipped, name = self.machine.parts, False, None
        for number in range(MOST_ROUTINES + 1):
            if not waiting or (number and self.machine.launcher is None):
                break
            if number == MOST_ROUTINES and waiting[0] != name:  # The last is for a changed model.
                break
            name, ends = waiting.pop(0), _ends(parts)
            self.attempts.append(attempt := self._play(name, with_table=number == 0))
            self.infer()
            if self.shots_in(attempt):
                return attempt
            is_corrected = self._never_fed(attempt) and correct_speeds(self.machine, attempt)
            if is_corrected or ends != _ends(parts):  # it waited for a speed, a stop or a switch
                waiting.insert(0, name)
            elif not has_flipped and self.machine.hopper_sensors and self._never_fed(attempt):
                has_flipped = True
                self.machine.inverts_hopper_sensors = True  # it may have taken itself for empty
                waiting.insert(0, name)
            else:
                self.machine.inverts_hopper_sensors = False
        self.machine.inverts_hopper_sensors = False
        return None

    def _never_fed(self, attempt: Attempt) -> bool:
        launcher = self.machine.launcher
        return launcher is not None and not any(
            is_running(launcher.feeder, frame) and is_running(launcher.flywheel, frame)
            for frame in attempt.frames
        )

    def aim(self, shots: list[Frame], title: str) -> None:
        launcher, flights = self.machine.launcher, self.flights
        assert launcher is not None and flights is not None
        attempts = [attempt for attempt in self.attempts if attempt.kind == "table"]
        table = [routines.best_frame(launcher, attempt) for attempt in attempts]
        gathered = aiming.gather(shots, table, title)
        aimed = len(gathered.frames) - len(table)
        if not shots and table:
            turns = [
                wrap_angle(attempt.frames[-1].pose[2] - attempt.frames[0].pose[2])
                for attempt in attempts
            ]
            aimed = len(table) * all(abs(turn) > 0.2 for turn in turns)
        if gathered.frames:
            turret = launcher.turret
            pointing = routines.pointing_frames(turret, self.attempts) if turret else []
            return aiming.fit(launcher, gathered, flights, aimed, pointing)
        spun = [
            attempt.frames[-1]
            for attempt in self.attempts
            if attempt.kind != "routine"
            and attempt.frames
            and is_running(launcher.flywheel, attempt.frames[-1])
        ]
        if spun:  # as if its usual speed were for the spot where the controls were tried
            fixed = replace(launcher, hood=None, turret=None)
            aiming.fit(fixed, aiming.gather(spun, [], title), flights, 0, [])
            why = "for a shot from 2.4 m, since nothing says where the code shoots from"
            launcher.angle = guess(fixed.angle.value, why)
            launcher.radius = guess(fixed.radius.value, why)

    def _plainest_other(self, routine: Attempt) -> str | None:
        """Of the routines that are likely to shoot, the one with the least to go wrong."""
        shooting = routines.shooting_commands(self.machine.launcher, self.attempts)

        def promise(name: str) -> int:
            return routines.promise(name, self.calls.get(name, []), shooting)

        def merit(name: str) -> tuple[int, ...]:
            is_plain = names.has("cent|mid|preload|just|only|simple", name)
            return promise(name) // 4, is_plain, -len(self.calls.get(name, []))

        played = {
            "",
            routine.name,
            *(attempt.name for attempt in self.attempts if attempt.kind == "routine"),
        }
        others = (name for name in self.routines if name not in played and promise(name) >= 0)
        return max(others, key=merit, default=None)

    def _play_and_refit(self, name: str) -> list[tuple[Attempt, Machine]]:
        flights, results = self.flights, list[tuple[Attempt, Machine]]()
        assert flights is not None
        for _ in range(MOST_PROOFS):
            attempt = self._play(name)
            results.append((attempt, copy.deepcopy(self.machine)))
            launches = [frame for frame in attempt.launches if aiming.can_score(frame, flights)]
            if not launches or attempt.scored >= GOOD_SHARE * len(launches):
                break
            assert self.machine.launcher is not None
            aiming.set_pace(self.machine.launcher, launches)
            self.aim(launches, attempt.title)
        return results

    def prove(self, routine: Attempt) -> None:
        """Keeps the fit that scored most. A fit to a routine that got lost would spoil the rest."""
        flights, results = self.flights, self._play_and_refit(routine.name)
        assert flights is not None
        is_poor = all(attempt.scored < FEW_SCORED for attempt, _ in results)
        if is_poor and (other := self._plainest_other(routine)):
            results += self._play_and_refit(other)
        attempt, self.machine = max(results, key=lambda result: result[0].scored)
        shot = sum(aiming.can_score(frame, flights) for frame in attempt.launches)
        self.machine.routine = attempt.name
        self.machine.is_proven = attempt.scored >= max(shot / 2, 1)
        is_cut = len(attempt.launches) >= routines.ENOUGH_SHOTS
        when = (
            f" in its first {attempt.frames[-1].time - attempt.frames[0].time:.0f} s"
            if is_cut
            else ""
        )
        self.machine.proof = (
            f"With this model, {attempt.title} collected {attempt.collected}, "
            f"launched {len(attempt.launches)} and scored {attempt.scored}{when}."
        )


def _no_proof(search: LauncherSearch) -> str:
    tried = [attempt.title for attempt in search.attempts if attempt.kind == "routine"]
    stopped = f" The code stopped: {search.failure}" if search.failure else ""
    if search.machine.launcher is None:
        return f"No flywheel with a feeder was found, so it can't shoot.{stopped}"
    return f"The launcher never shot at the goal in {', '.join(tried) or 'a routine'}.{stopped}"


def find_launcher(found: Survey, starter: DraftStarter, progress: Progress) -> Machine:
    search = LauncherSearch(found, starter, progress)
    if not search.find_roles():
        return search.machine
    routine = search.find_scoring_routine() if len(search.machine.parts) > 1 else None
    if search.machine.launcher is not None and search.flights is not None:
        aiming.set_pace(search.machine.launcher, routine.launches if routine else [])
        search.aim(search.shots_in(routine) if routine else [], routine.title if routine else "")
    if routine is None:
        search.machine.proof = _no_proof(search)
    else:
        search.prove(routine)
    return search.machine
