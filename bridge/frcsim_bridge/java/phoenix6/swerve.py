"""The native methods behind CTRE's `SwerveDrivetrain` for Java."""

import re
from types import SimpleNamespace
from typing import Any

from frcsim_bridge import team_simulation
from frcsim_bridge.adapters.base import registry
from frcsim_bridge.adapters.phoenix6 import swerve
from frcsim_bridge.adapters.phoenix6.swerve import structs
from frcsim_bridge.adapters.phoenix6.swerve.drivetrain import Drivetrain
from frcsim_bridge.adapters.phoenix6.swerve.module import Module, Order
from frcsim_bridge.java import hooks, stacks
from frcsim_bridge.java.alarms import Alarms
from frcsim_bridge.java.expressions import (
    ARGUMENTS,
    NAME,
    ORIGINAL,
    THIS,
    Held,
    Java,
    argument,
    assign,
    item_of,
)
from frcsim_bridge.java.first_path import JavaFirstPath
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.odometry import JavaOdometry
from frcsim_bridge.java.phoenix6.calls import PACKAGE, call, taking_time
from frcsim_bridge.models.catalog import sibling
from frcsim_bridge.models.pose_estimator import unit

OWNER, DRIVETRAIN = f"{PACKAGE}.swerve.jni.SwerveJNI", f"{PACKAGE}.swerve.SwerveDrivetrain"
# These have the names and the arguments of the library's functions for a drivetrain.
GETTERS = "IsOnCANFD|IsOdometryValid|GetOdometryFrequency|GetOperatorForwardDirection"
SETTERS = (
    "Odom_St(art|op)|ConfigNeutralMode.*|TareEverything|SeedFieldCentric|Reset.*|"
    "SetOperatorPerspectiveForward|Set.*StdDevs"
)
SPELLINGS = {"std_dev": "stddev", "canfd": "can_fd"}
ORDER_FIELDS = (
    "updatePeriod wheelForceFeedforwardX wheelForceFeedforwardY driveRequest steerRequest enableFOC"
)
FIRST_CANDI, PULSE_WIDTH = 3, 9  # of Phoenix's SteerFeedbackType; the CANdi's inputs alternate


def function_of(method: str) -> str:
    """The library's name for a native method, after its "swerve_" or "swerve_drivetrain_"."""
    name = re.sub("(?<=[a-z])(?=[A-Z])", "_", method.removeprefix("JNI_")).lower()
    return re.sub("|".join(SPELLINGS), lambda found: SPELLINGS[found[0]], name)


def _of_drivetrain(method: str, given: list[Any]) -> object:
    return taking_time(f"swerve_drivetrain_{function_of(method)}", *given)


def _built_in_request(method: str, given: list[Any]) -> None:
    """The library's functions take each array's length after it."""
    name = function_of(method)
    values = [part for each in given for part in ([each, 0] if isinstance(each, list) else [each])]
    call(f"swerve_{'drivetrain_' * name.startswith('set')}{name}", *values)


def _state(target: Java, drivetrain: Drivetrain) -> list[Java]:
    """Expressions that fill in a SwerveJNI's `driveState`."""
    state, (x, y, angle) = target["driveState"], structs.pose(drivetrain.pose)
    velocity = drivetrain.velocity
    fills = [
        assign(state, PoseX=x, PoseY=y, PoseTheta=angle, RawHeading=drivetrain.yaw),
        assign(state, SpeedsVx=velocity.real, SpeedsVy=velocity.imag),
        assign(state, SpeedsOmega=drivetrain.turn_rate, SuccessfulDaqs=drivetrain.periods),
        assign(state, Timestamp=drivetrain.time, OdometryPeriod=drivetrain.interval),
    ]
    for at, module in enumerate(drivetrain.modules):
        fills += (
            assign(item_of(state["ModuleStates"], at), speed=module.speed, angle=module.angle),
            assign(item_of(state["ModuleTargets"], at), **_target(module)),
            assign(item_of(state["ModulePositions"], at), **_position(module)),
        )
    return fills


def _target(module: Module) -> dict[str, float]:
    return {"speed": module.target[0], "angle": module.target[1]}


def _position(module: Module) -> dict[str, float]:
    return {"distance": module.distance, "angle": module.angle}


def _of_module(method: str, number: int, place: int) -> Java:
    drivetrain = swerve.drivetrain_of(number)
    module = drivetrain.modules[place]
    if method.endswith("Position"):
        return assign(THIS["modulePosition"], **_position(module))
    now = {"speed": module.speed, "angle": module.angle}
    return assign(THIS["moduleState"], **(_target(module) if "Target" in method else now))


def _apply_to_module(number: int, place: int, state: list[float], rest: list[Any]) -> None:
    drivetrain, (speed, angle), (period, x, y, *types) = swerve.drivetrain_of(number), state, rest
    order = Order(speed, angle, complex(x, y), *types)
    drivetrain.modules[place].apply(order, period, drivetrain.seconds / drivetrain.period)


def _set_control(caller: Held, number: int, request: Held | None) -> int:
    """For a request that is written in Java."""
    drivetrain = swerve.drivetrain_of(number)

    def apply() -> None:
        assert request is not None
        (x, y, angle), velocity = structs.pose(drivetrain.pose), drivetrain.velocity
        parameters = {
            "kMaxSpeedMps": drivetrain.top_speed,
            "operatorForwardDirection": drivetrain.operator_forward,
            "currentChassisSpeedVx": velocity.real,
            "currentChassisSpeedVy": velocity.imag,
            "currentChassisSpeedOmega": drivetrain.turn_rate,
            **{"currentPoseX": x, "currentPoseY": y, "currentPoseTheta": angle},
            **{"timestamp": drivetrain.time, "updatePeriod": drivetrain.seconds},
        }
        jvm.get([assign(caller["controlParams"], **parameters), request.getAsInt()])

    drivetrain.request, drivetrain.python_request = None, apply if request else None
    return 0


def _register_telemetry(caller: Held, number: int, callback: Held | None) -> int:
    drivetrain = swerve.drivetrain_of(number)

    def report() -> None:
        assert callback is not None
        jvm.do(*_state(caller, drivetrain), callback.run())

    drivetrain.telemetry = report if callback else None
    return 0


class Swerve:
    def __init__(self, odometry: JavaOdometry, first_path: JavaFirstPath, alarms: Alarms) -> None:
        self.constants: dict[str, Any] = {}  # for `init`
        self._odometry, self._first_path, self._alarms = odometry, first_path, alarms
        self._made: list[Any] = [None]  # the library's constants, by the handle that Java has
        self._encoders: list[int] = []  # each module's SteerFeedbackType
        self._drivetrain: Drivetrain | None = None
        swerve.install()
        first, second = argument(0), argument(1)
        hooks.ask(OWNER, "JNI_CreateDrivetrainConstants", self._make_constants, ARGUMENTS)
        hooks.ask(OWNER, "JNI_CreateModuleConstantsArr", self._make_constants, [])
        hooks.ask(OWNER, "JNI_SetModuleConstants", self._set_module, ARGUMENTS)
        hooks.ask(OWNER, "JNI_CreateDrivetrain(With.*)?", self._create, NAME, ARGUMENTS)
        hooks.drop(OWNER, "JNI_DestroyDrivetrain", call, "swerve_destroy_drivetrain", first)
        hooks.read(OWNER, f"JNI_({GETTERS})", _of_drivetrain, NAME, ARGUMENTS)
        hooks.ask(OWNER, f"JNI_({SETTERS})", _of_drivetrain, NAME, ARGUMENTS)
        hooks.before(OWNER, "JNI_ResetPose", odometry.hear_reset, [*map(argument, (1, 2, 3))])
        hooks.drop(OWNER, "JNI_AddVisionMeasurement.*", self._add_vision, NAME, ARGUMENTS)
        hooks.drop(OWNER, "JNI_(SetControl|Request_Apply)_.*", _built_in_request, NAME, ARGUMENTS)
        hooks.ask(OWNER, "JNI_SetControl", _set_control, THIS, first, second, changes=False)
        hooks.ask(OWNER, "JNI_RegisterTelemetry", _register_telemetry, THIS, first, second)
        hooks.read(OWNER, "JNI_GetState", lambda at: _state(THIS, swerve.drivetrain_of(at)), first)
        hooks.ask(OWNER, "JNI_SamplePoseAt", self._sample, first, second, changes=False)
        hooks.read(OWNER, "JNI_Module_Get.*", _of_module, NAME, first, second)
        hooks.ask(
            OWNER, "JNI_Module_ResetPosition", call, "swerve_module_reset_position", first, second
        )
        order = THIS["moduleApplyParams"]
        state = [order["state"]["speed"], order["state"]["angle"]]
        rest = [order[name] for name in ORDER_FIELDS.split()]
        hooks.drop(OWNER, "JNI_Module_Apply", _apply_to_module, first, second, state, rest)
        hooks.tell(DRIVETRAIN, "<init>", lambda it: odometry.add(it, it.getState()["Pose"]), THIS)
        hooks.ask(DRIVETRAIN, "updateSimState", self._simulate, changes=False)

    def _make_constants(self, given: list[Any]) -> int:
        bus_and_pigeon = [SimpleNamespace(value=given[0].encode()), given[1]] if given else []
        self._made.append(SimpleNamespace(given=bus_and_pigeon))
        return len(self._made) - 1

    def _set_module(self, given: list[Any]) -> None:
        call("swerve_set_module_constants", self._made[given[0]], *given[1:])
        self._encoders.append(given[-5])  # The four after it are for CTRE's own simulation.

    def _create(self, method: str, given: list[Any]) -> object:
        constants, *middle, modules, count = given
        whole = (self._made[constants], *middle, self._made[modules], count)
        number = call(f"swerve_{function_of(method)}", *whole)
        self._drivetrain = drivetrain = swerve.drivetrain_of(number)
        encoders, self._encoders = self._encoders, []
        described = map(self._describe, drivetrain.modules, encoders)
        self.constants.update(modules=list(described), gyro=drivetrain.pigeon.name)
        return number

    @staticmethod
    def _describe(module: Module, feedback: int) -> dict[str, Any]:
        constants, bus = module.given, module.steer.address.bus
        if feedback == PULSE_WIDTH:
            encoder = sibling(module.steer.name, "talonfxs_pulse_width")
        elif feedback >= FIRST_CANDI:
            candi = registry.name_for("candi", constants.encoder_id, bus)
            encoder = sibling(candi, f"candi_pwm{1 + (feedback - FIRST_CANDI) % 2}")
        else:
            encoder = registry.name_for("cancoder", constants.encoder_id, bus)
        return module.describe(encoder, feedback == PULSE_WIDTH)

    def _add_vision(self, method: str, given: list[Any]) -> None:
        if not self._first_path.ignores_vision():
            _of_drivetrain(method, given)

    @staticmethod
    def _sample(number: int, time: float) -> object:
        pose = swerve.drivetrain_of(number).estimator.pose_at(time)
        return pose and structs.pose(pose)

    def _simulate(self) -> Java | None:
        """Tuner's drivetrain has a Notifier for this alone, which would cost a frame each 4 ms."""
        modules = self.constants["modules"]
        parts = [module[part] for module in modules for part in ("drive", "steer", "encoder")]
        if not all([*map(team_simulation.silences, (*parts, self.constants["gyro"]))]):
            return ORIGINAL
        if any("$startSimThread$" in each.method for each in stacks.teams_calls()[:1]):
            self._alarms.stop_calling_notifier()
        return None

    def wanted_speeds(self) -> list[float]:
        if self._drivetrain is None:
            return []
        targets = (module.target for module in self._drivetrain.modules)
        velocity, turn = self._drivetrain.fit([speed * unit(angle) for speed, angle in targets])
        return [velocity.real, velocity.imag, turn]
