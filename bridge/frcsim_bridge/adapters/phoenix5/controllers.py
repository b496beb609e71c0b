"""Phoenix 5's classes of motor controller."""

import math
from typing import Any, ClassVar

import phoenix5

from frcsim_bridge.adapters.base import answering, reads, registry, unless_simulating
from frcsim_bridge.adapters.phoenix5 import configs, inputs
from frcsim_bridge.adapters.phoenix5.configs import OK, Method
from frcsim_bridge.adapters.wpilib.outputs import Safety
from frcsim_bridge.models.catalog import number_of
from frcsim_bridge.models.talon_srx import Request, TalonSrx
from frcsim_bridge.models.talon_srx_settings import PER_SECOND
from frcsim_bridge.seasons import devices, interfaces
from frcsim_bridge.wire import Control

Modes = phoenix5.ControlMode
CONTROLS = {  # by a mode's number, which is the same in each class's own enumeration
    Modes.PercentOutput.value: Control.DUTY,
    Modes.Position.value: Control.POSITION,
    Modes.Velocity.value: Control.VELOCITY,
    Modes.Current.value: Control.CURRENT,
    Modes.MotionMagic.value: Control.PROFILED_POSITION,
    Modes.Disabled.value: Control.NEUTRAL,
}
BASE_IDS = {"talonsrx": 0x02040000, "victorspx": 0x01040000}  # on the CAN bus, before its own id
FIRMWARE = 22 << 8
SLOW_FRAME = 160  # ms: the usual period of most other frames


def _warn_of_auxiliary_loop(model: TalonSrx) -> None:
    model.warn("Phoenix 5's auxiliary loop", "It reads and adds 0.")


def _sets_setting(name: str) -> Method:
    def write(controller: "BaseMotorController", *arguments: Any, **named: Any) -> None:
        (given,) = (*arguments, *named.values())
        if getattr(controller._model, name) != int(given):
            setattr(controller._model, name, int(given))
            controller._model.note_change()

    return write


def _of_primary_loop(read: Method) -> Method:
    def get(controller: "BaseMotorController", pidIdx: int = 0) -> float:
        if pidIdx:
            _warn_of_auxiliary_loop(controller._model)
        return 0.0 if pidIdx else float(round(read(controller._model)))

    return get


def _accumulator(model: TalonSrx) -> float:
    gain = model.full * model.gain("kI")
    return model.readings.integral / gain if model.readings and gain else 0.0


def _profile_velocity(model: TalonSrx) -> float:
    return model.readings.profile_velocity / PER_SECOND if model.readings else 0.0


@answering(OK, "getLastError setControlFramePeriod")
@answering(FIRMWARE, "getFirmwareVersion")
@answering(None, "valueUpdated")
class BaseMotorController(configs.Configurable):
    _ALWAYS_STANDS_IN = True
    _kind: ClassVar[str]
    _Configuration: ClassVar[Any]
    getDeviceID, getInverted = reads("number"), reads("is_inverted")
    getBusVoltage, getMotorOutputPercent = reads("bus_voltage"), reads("duty")
    setInverted, setSensorPhase = _sets_setting("inversion"), _sets_setting("opposes_sensor")
    enableVoltageCompensation = _sets_setting("compensates")
    overrideLimitSwitchesEnable = _sets_setting("obeys_switches")
    overrideSoftLimitsEnable = _sets_setting("obeys_soft_limits")
    getSelectedSensorPosition = _of_primary_loop(lambda model: model.use_sensor().position)
    getSelectedSensorVelocity = _of_primary_loop(
        lambda model: model.use_sensor().velocity / PER_SECOND
    )
    getClosedLoopError = _of_primary_loop(lambda model: model.error)
    getClosedLoopTarget = getActiveTrajectoryPosition = _of_primary_loop(lambda model: model.target)
    getActiveTrajectoryVelocity = _of_primary_loop(_profile_velocity)
    getIntegralAccumulator = _of_primary_loop(_accumulator)

    def __init__(self, deviceNumber: int, canbus: str = "") -> None:
        """Two objects with one id are one device."""
        self._name, self._mode = f"{self._kind}:{deviceNumber:d}", Modes.PercentOutput.value
        self._has_reset = True
        if not isinstance(model := registry.models.get(self._name), TalonSrx):
            usual = configs.flatten(self._Configuration())
            model = registry.add(TalonSrx(registry, self._name, usual))
        self._model = model

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._model.number}>"

    def set(
        self,
        mode: Any,
        value: float | None = None,
        demand1Type: Any = None,
        demand1: float = 0.0,
        *,
        demand0: float = 0.0,
    ) -> None:
        if not hasattr(mode, "value"):
            raise TypeError(f"{type(self).__name__}.set() takes a ControlMode and then a value")
        model, setpoint = self._model, demand0 if value is None else value
        if demand1Type == phoenix5.DemandType.AuxPID:
            _warn_of_auxiliary_loop(model)
        more = demand1 if demand1Type == phoenix5.DemandType.ArbitraryFeedForward else 0.0
        if not math.isfinite(setpoint + more):
            registry.not_finite[self._name], setpoint, more = setpoint + more, 0.0, 0.0
        self._mode = mode.value
        if self._mode == Modes.Follower.value:
            model.request = Request(leader=f"{self._kind}:{int(setpoint) & 0x3F}")
        elif self._mode in CONTROLS:
            model.request = Request(CONTROLS[self._mode], setpoint, more)
        else:
            model.warn(f"Phoenix 5's mode {mode.name}", "The motor is in neutral.")
            model.request = Request(Control.NEUTRAL)
        if model.request.control >= Control.VELOCITY and not model.uses_sensor:
            model.use_sensor()
        model.feed()

    def neutralOutput(self) -> None:
        BaseMotorController.set(self, Modes.Disabled, 0.0)

    def follow(self, masterToFollow: "BaseMotorController", followerType: Any = None) -> None:
        if followerType == phoenix5.FollowerType.AuxOutput1:
            _warn_of_auxiliary_loop(self._model)
        self._mode, self._model.request = Modes.Follower.value, Request(leader=masterToFollow._name)

    def getControlMode(self) -> Any:
        return Modes(self._mode)

    def getBaseID(self) -> int:
        return BASE_IDS[self._kind] | number_of(self._name)

    def hasResetOccurred(self) -> bool:
        had, self._has_reset = self._has_reset, False
        return had

    def getMotorOutputVoltage(self) -> float:
        return self._model.duty * self._model.bus_voltage

    def isVoltageCompensationEnabled(self) -> bool:
        return bool(self._model.compensates)

    def setNeutralMode(self, neutralMode: Any) -> None:
        brakes = {"Brake": True, "Coast": False}.get(neutralMode.name, self._model.brakes)
        if brakes != self._model.brakes:
            self._model.brakes = brakes
            self._model.note_change()

    def selectProfileSlot(self, slotIdx: int, pidIdx: int) -> Any:
        if f"slot{slotIdx}.kP" not in self._model.config:
            return phoenix5.ErrorCode.InvalidParamValue
        if not pidIdx and slotIdx != self._model.slot:
            self._model.slot = slotIdx
            self._model.note_change()
        return OK

    def _set_position(self, sensorPos: float, pidIdx: int = 0, timeoutMs: int = 0) -> Any:
        if not pidIdx:
            self._model.set_position(sensorPos)
        return OK

    setSelectedSensorPosition = unless_simulating(_set_position, OK)

    def setIntegralAccumulator(self, iaccum: float, pidIdx: int = 0, timeoutMs: int = 0) -> Any:
        if not pidIdx:
            self._model.new_integral = iaccum * self._model.gain("kI")
            self._model.note_change()
        return OK

    def setStatusFramePeriod(self, frame: Any, periodMs: int, timeoutMs: int = 0) -> Any:
        self._model.periods[frame.value] = min(max(periodMs, 1), 255)
        self._model.note_change()
        return OK

    def getStatusFramePeriod(self, frame: Any, timeoutMs: int = 0) -> int:
        return self._model.periods.get(frame.value, SLOW_FRAME)

    def _fill(self, faults: Any, present: Any) -> Any:
        for end in ("Forward", "Reverse"):
            for name in (f"{end}LimitSwitch", f"{end}SoftLimit"):
                setattr(faults, name, name in present)
        return OK

    def getFaults(self, toFill: Any) -> Any:
        return self._fill(toFill, self._model.faults())

    def getStickyFaults(self, toFill: Any) -> Any:
        return self._fill(toFill, self._model.sticky_faults)

    def clearStickyFaults(self, timeoutMs: int = 0) -> Any:
        self._model.sticky_faults.clear()
        return OK


class BaseTalon(BaseMotorController):
    getStatorCurrent = reads("stator_current")
    getSupplyCurrent = getOutputCurrent = reads("supply_current")
    isFwdLimitSwitchClosed = inputs.reads_switch("forward")
    isRevLimitSwitchClosed = inputs.reads_switch("reverse")

    def configSupplyCurrentLimit(self, currLimitConfigs: Any, timeoutMs: int = 0) -> Any:
        self._model.limits_current = currLimitConfigs.enable
        self._model.note_change()
        given = {
            "continuousCurrentLimit": currLimitConfigs.currentLimit,
            "peakCurrentLimit": currLimitConfigs.triggerThresholdCurrent,
            "peakCurrentDuration": 1000 * currLimitConfigs.triggerThresholdTime,
        }
        return configs.store(self, given)


class TalonSRX(BaseTalon):
    _kind, _Configuration = "talonsrx", phoenix5.TalonSRXConfiguration
    enableCurrentLimit = _sets_setting("limits_current")
    configContinuousCurrentLimit = configs.setter("continuousCurrentLimit")
    configPeakCurrentLimit = configs.setter("peakCurrentLimit")
    configPeakCurrentDuration = configs.setter("peakCurrentDuration")

    def getSensorCollection(self) -> inputs.SensorCollection:
        return inputs.SensorCollection(self)

    def getSimCollection(self) -> inputs.TalonSRXSimCollection:
        return inputs.TalonSRXSimCollection(self)


class VictorSPX(BaseMotorController):
    _kind, _Configuration = "victorspx", phoenix5.VictorSPXConfiguration

    def getSimCollection(self) -> inputs.VictorSPXSimCollection:
        return inputs.VictorSPXSimCollection(self)


class WPI_BaseMotorController(
    BaseMotorController, Safety, devices.Displayed, interfaces.MotorController
):
    _widget, _speed = "Motor Controller", 0.0
    stopMotor = disable = BaseMotorController.neutralOutput

    def __init__(self, deviceNumber: int) -> None:
        devices.Displayed.__init__(self)
        interfaces.MotorController.__init__(self)
        BaseMotorController.__init__(self, deviceNumber)

    def set(self, *arguments: Any, **named: Any) -> None:
        """With no mode, its one argument is a share of full output."""
        if len(arguments) + len(named) == 1:
            (self._speed,) = (*arguments, *named.values())
            arguments, named = (Modes.PercentOutput, self._speed), {}
        BaseMotorController.set(self, *arguments, **named)

    def get(self) -> float:
        return float(self._speed)

    def setVoltage(self, output: float) -> None:
        WPI_BaseMotorController.set(self, output / max(registry.voltage, 1.0))


class WPI_TalonSRX(WPI_BaseMotorController, TalonSRX):
    pass


class WPI_VictorSPX(WPI_BaseMotorController, VictorSPX):
    pass


CLASSES = (
    *(BaseMotorController, BaseTalon, TalonSRX, VictorSPX),
    *(WPI_BaseMotorController, WPI_TalonSRX, WPI_VictorSPX),
)
