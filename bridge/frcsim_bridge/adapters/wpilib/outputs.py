"""PWM motor controllers, servos and lights."""

from types import SimpleNamespace
from typing import Any

from frcsim_bridge.adapters.base import (
    Adapter,
    OnDashboard,
    answering,
    calls,
    reads,
    registry,
    sets,
)
from frcsim_bridge.models.outputs import Pwm
from frcsim_bridge.seasons import interfaces

CONTROLLERS = (
    "Koors40 PWMSparkFlex PWMSparkMax PWMTalonFX PWMTalonSRX PWMVenom PWMVictorSPX Spark "
    "SparkMini Talon VictorSP"
)
SERVO_DEGREES = 180.0


class Safety(Adapter):
    """WPILib's `MotorSafety`."""

    feed, isAlive, getDescription = calls("feed"), reads("alive"), reads("name")
    setExpiration, getExpiration = sets("expiration"), reads("expiration")
    setSafetyEnabled, isSafetyEnabled = sets("safety"), reads("safety")


@answering(None, "enableDeadbandElimination setBounds _setBounds setPeriodMultiplier setZeroLatch")
class OnPwm(OnDashboard):
    getChannel = reads("number")

    def __init__(self, channel: int) -> None:
        OnDashboard.__init__(self, Pwm(registry, f"pwm:{channel}"))


class PWMMotorController(Safety, OnPwm, interfaces.MotorController):
    _widget = "Motor Controller"
    set, get = calls("drive"), reads("throttle")
    setInverted, getInverted = sets("inverted"), reads("inverted")
    stopMotor = disable = calls("switch_off")

    def __init__(self, name: Any = None, channel: Any = None) -> None:
        """Most take only a channel."""
        interfaces.MotorController.__init__(self)
        OnPwm.__init__(self, name if channel is None else channel)

    def setVoltage(self, output: float) -> None:
        self._model.drive(output / max(registry.voltage, 1.0))

    def getVoltage(self) -> float:
        return float(self._model.throttle * registry.voltage)

    def addFollower(self, follower: "PWMMotorController") -> None:
        self._model.followers.append(follower._model)


@answering(0.0, "getMinAngle")
@answering(SERVO_DEGREES, "getMaxAngle")
class Servo(OnPwm):
    _widget = "Servo"
    set = setPosition = calls("aim")
    get = getPosition = reads("position")
    setOffline = setDisabled = calls("switch_off")

    def setAngle(self, angle: float) -> None:
        self._model.aim(angle / SERVO_DEGREES)

    def getAngle(self) -> float:
        return float(self._model.position * SERVO_DEGREES)


@answering(None, "__init__ setLength setData setColorOrder setBitTiming setSyncTime start stop")
class AddressableLED(Adapter):
    """The strip stays dark."""


class DigitalOutput(Adapter):
    """It remembers its level, and drives nothing."""

    set, get, getChannel = sets("level"), reads("level"), reads("number")

    def __init__(self, channel: int) -> None:
        self._model = SimpleNamespace(number=channel, level=False)


MAKES = [type(name, (PWMMotorController,), {}) for name in CONTROLLERS.split()]
ON_PINS = (PWMMotorController, Servo, AddressableLED, DigitalOutput)
