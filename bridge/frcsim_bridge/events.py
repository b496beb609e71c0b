"""The events that go with a frame: whatever changes too seldom to have a number in every one.

Each is declared here once, for both processes. docs/protocol.md describes them.
"""

from collections.abc import Container
from typing import Any, Literal, TypedDict, TypeVar, cast

from frcsim_bridge.declared import Finite, parse
from frcsim_bridge.settings import CodeSettings

Pose = tuple[Finite, Finite, Finite]  # x and y in m, and yaw in rad
Details = dict[str, dict[str, Any]]  # by device or camera: how the code has set it up
# How the code used a path: as a file, as a folder whose names it read, as a folder of `sys.path`,
# or as a module, without its suffix, that it looked for in vain.
FileUse = Literal["read", "written", "listed", "searched", "missing"]


class JoystickState(TypedDict):
    axes: list[Finite]  # from −1 to 1
    buttons: int  # the first button is the lowest bit
    pov: int  # degrees clockwise from up, or −1


class Inspection(TypedDict, total=False):
    """What `init` and `check` ask of the robot's process."""

    modules: list[tuple[float, float]] | None  # m/s and rad, to answer the kinematics with
    objects: bool  # asks for the `objects` event


class Rehearsal(TypedDict, total=False):
    """What `init` asks of the robot's process while it looks for mechanisms."""

    list: bool  # asks for the `named_commands` and `mountings` events
    command: str | None  # the named command to run, in place of the one before
    place: Pose  # to set the code's odometry to


class SimulatorEvents(TypedDict, total=False):
    """From the simulator, with its readings."""

    joysticks: list[JoystickState]  # by port; they hold until they are sent again
    game_message: str
    emergency_stop: bool
    connected: bool  # whether the Driver Station is, and so the alliance is known; true if not sent
    watch: list[str]  # NetworkTables names, whose values are to be sent whenever they change
    cameras: list[str]  # the model's, whose own simulations are to be silenced
    real_robot: bool  # whether the code is to take its real-robot path
    list_files_in: str  # the path of a file, in which to list every file that the code loads
    asserts: bool  # whether the code's asserts are on
    note_topics: bool  # whether `topics` is to include those that the code only reads
    list_topics: bool  # asks for `topics`
    list_choosers: bool  # asks for `choosers`
    report_odometry: bool  # asks for `odometry`
    localize: Pose  # the robot was put here, and its odometry is to know, as if from its cameras
    inspect: Inspection
    rehearse: Rehearsal
    await_loops: int  # the robot is to be `busy` until its main loop has run this many more times


class PoseReset(TypedDict):
    pose: Pose
    line: str  # of the team's code


class PathStart(TypedDict):
    pose: Pose
    name: str  # of the path
    may_be_flipped: bool  # whether the code may yet turn it into the other alliance's
    uses_vision: bool  # whether the code corrects its odometry from outside


class Belief(TypedDict, total=False):
    """What the code last gave its odometry."""

    heading: float  # rad
    field_heading: float  # rad: the one that it last drove field-relative by
    pose: Pose | None  # what the odometry makes of it all
    distances: list[float]  # m, by wheel
    angles: list[float]  # rad, by swerve module
    speeds: list[float]  # asked of a swerve: forwards and downfield in m/s, and turning in rad/s
    resets: int  # how many frames have set the pose outright


class Objects(TypedDict):
    """The code's devices and constants."""

    devices: Details
    constants: dict[str, float]  # in the code's own units
    sizes: dict[str, float]  # m, as given to the kinematics
    module_positions: list[tuple[float, float]]  # m
    phoenix_swerve: dict[str, Any]  # the constants of CTRE's SwerveDrivetrain
    odometry: bool  # whether the code has any
    cameras: Details
    read_topics: dict[str, str]  # the type of each NetworkTables topic that the code has read


class Mounting(TypedDict):
    """A transform of the team's, from the robot's middle."""

    name: str
    position: tuple[Finite, Finite, Finite]  # m
    yaw: Finite  # rad


class RobotEvents(TypedDict, total=False):
    """From the robot, with its commands."""

    wpilib: str  # its version, such as "2026.2.2"
    devices: list[str]  # every device that the code has made
    settings: dict[str, CodeSettings]  # by device, whenever one changes
    busy: bool  # whether the code is still booting, or has yet to run the awaited loops
    networktables_port: int | None
    choosers: dict[str, list[str]]  # each one's options, by its table
    topics: dict[str, str]  # the type of each NetworkTables topic, by its name
    too_much: str  # in place of those two: what NetworkTables has too much of, and the limit
    rumble: list[tuple[Finite, Finite]]  # by port: left and right, from 0 to 1
    pose_reset: PoseReset  # the first of this frame
    path_start: PathStart  # of the first path in autonomous
    odometry: Pose
    silenced: dict[str, str]  # by device: the line of the code's own simulation that wrote to it
    warnings: list[str]  # all so far, each as "[code] text"
    read_blind: bool  # a controller read an absolute sensor before the simulator was there
    belief: Belief
    objects: Objects
    named_commands: list[str]  # those registered with PathPlanner
    mountings: list[Mounting]  # the transforms that may be the launcher's
    scheduled: list[str]  # the names of the commands that were scheduled in this frame


Events = TypeVar("Events", SimulatorEvents, RobotEvents)


def parse_events(declared: type[Events], document: dict[str, Any]) -> Events:
    """It passes over unknown events, which a later release may send."""
    known = declared.__annotations__
    return parse(declared, {name: event for name, event in document.items() if name in known})


def picked(events: Events, names: Container[str]) -> Events:
    """Those of the events that have one of these names."""
    return cast(Events, {name: event for name, event in events.items() if name in names})
