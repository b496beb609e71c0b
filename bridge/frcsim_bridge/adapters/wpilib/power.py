"""The battery's readings, the power distribution panel and the pneumatics."""

from types import SimpleNamespace
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.adapters.base import (
    Adapter,
    OnDashboard,
    answering,
    attach,
    calls,
    reads,
    registry,
    sets,
)
from frcsim_bridge.models.catalog import KINDS, kind_of
from frcsim_bridge.models.inputs import SUPPLY_VOLTS
from frcsim_bridge.models.outputs import Valve
from frcsim_bridge.seasons import optional, spell, view, wpilib

STORED_PSI = 120.0  # the model's cylinders never run out of air, so the tanks are always full
PRESSURE_VOLTS = SUPPLY_VOLTS * (STORED_PSI + 25) / 250  # from REV's analog pressure sensor
MODULES = {"pcm": wpilib.PneumaticsModuleType(0), "ph": wpilib.PneumaticsModuleType(1)}


@answering(None, "__init__ clearStickyFaults resetTotalEnergy setSwitchableChannel")
@answering(0.0, "getTemperature getTotalEnergy")
class PowerDistribution(Adapter):
    _model, _ALWAYS_ANSWERS = registry, True
    getVoltage, getTotalCurrent = reads("voltage"), reads("current")

    def getCurrent(self, channel: int) -> float:
        """The model doesn't say which channel is which, so all of it is on the first."""
        return 0.0 if channel else registry.current

    def getTotalPower(self) -> float:
        return registry.voltage * registry.current


def _kind_and_channels(
    arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[str, list[int]]:
    """A constructor takes an optional CAN id, the module's type, then any channels."""
    names = map(spell, ("module", "moduleType", "channel", "forwardChannel", "reverseChannel"))
    given = [*arguments, *(keywords[name] for name in names if name in keywords)]
    at = [isinstance(item, wpilib.PneumaticsModuleType) for item in given].index(True)
    return "ph" if given[at] == MODULES["ph"] else "pcm", given[at + 1 :]


@answering(False, "isDisabled")
class Solenoid(OnDashboard):
    _widget, _ALWAYS_ANSWERS = "Solenoid", True
    set, get, toggle, getChannel = sets("on"), reads("on"), calls("toggle"), reads("number")
    setPulseDuration, startPulse = sets("pulse_seconds"), calls("start_pulse")

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        kind, (channel,) = _kind_and_channels(arguments, keywords)
        super().__init__(registry.model(Valve, f"{kind}:{channel}"))


@answering(False, "isFwdSolenoidDisabled isRevSolenoidDisabled")
class DoubleSolenoid(Adapter):
    _ALWAYS_ANSWERS = True
    _values: Any = view(wpilib.DoubleSolenoid.Value)
    getFwdChannel, getRevChannel = reads("forward.number"), reads("reverse.number")

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        kind, channels = _kind_and_channels(arguments, keywords)
        forward, reverse = (registry.model(Valve, f"{kind}:{channel}") for channel in channels)
        self._model = SimpleNamespace(forward=forward, reverse=reverse)

    def set(self, value: Any) -> None:
        self._model.forward.on = value == self._values.kForward
        self._model.reverse.on = value == self._values.kReverse

    def get(self) -> Any:
        if self._model.forward.on:
            return self._values.kForward
        return self._values.kReverse if self._model.reverse.on else self._values.kOff

    def toggle(self) -> None:
        valves = self._model
        valves.forward.on, valves.reverse.on = valves.reverse.on, valves.forward.on


class Air(Adapter):
    """Only REV's hub has inputs for a pressure sensor."""

    _kind, _ALWAYS_ANSWERS = "pcm", True

    def getPressure(self, channel: int = 0) -> float:
        return STORED_PSI if self._kind == "ph" else 0.0

    def getAnalogVoltage(self, channel: int = 0) -> float:
        return PRESSURE_VOLTS if self._kind == "ph" else 0.0


@answering(None, "disable enableDigital enableAnalog enableHybrid")
@answering(False, "isEnabled getPressureSwitchValue")
@answering(0.0, "getCurrent")
class Compressor(Air):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self._kind, _ = _kind_and_channels(arguments, keywords)


@answering(None, "__init__ disableCompressor clearStickyFaults")
@answering(None, "enableCompressorDigital enableCompressorAnalog enableCompressorHybrid")
@answering(False, "getCompressor getPressureSwitch")
@answering(0.0, "getCompressorCurrent")
class PneumaticsControlModule(Air):
    def _valve(self, channel: int) -> Valve:
        return registry.model(Valve, f"{self._kind}:{channel}")

    def setSolenoids(self, mask: int, values: int) -> None:
        for bit in range(KINDS[self._kind].numbers):
            if mask >> bit & 1:
                self._valve(bit).on = bool(values >> bit & 1)

    def getSolenoids(self) -> int:
        valves = [model for model in registry.models.values() if kind_of(model.name) == self._kind]
        return sum(self._valve(valve.number).on << valve.number for valve in valves)

    def setOneShotDuration(self, index: int, duration: float) -> None:
        self._valve(index).pulse_seconds = duration

    def fireOneShot(self, index: int) -> None:
        self._valve(index).start_pulse()

    def makeSolenoid(self, channel: int) -> Solenoid:
        return Solenoid(MODULES[self._kind], channel)

    def makeDoubleSolenoid(self, forwardChannel: int, reverseChannel: int) -> DoubleSolenoid:
        return DoubleSolenoid(MODULES[self._kind], forwardChannel, reverseChannel)

    def makeCompressor(self) -> Compressor:
        return Compressor(MODULES[self._kind])


class PneumaticHub(PneumaticsControlModule):
    _kind, _model = "ph", SimpleNamespace(registry=registry, supply=SUPPLY_VOLTS)
    getInputVoltage, get5VRegulatedVoltage = reads("registry.voltage"), reads("supply")


ADAPTERS = (
    *(PowerDistribution, Solenoid, DoubleSolenoid, Compressor),
    *(PneumaticsControlModule, PneumaticHub),
)


def _module_for(*arguments: Any, **keywords: Any) -> PneumaticsControlModule:
    kind, _ = _kind_and_channels(arguments, keywords)
    return PneumaticHub() if kind == "ph" else PneumaticsControlModule()


def adapt_module(original: Any, *arguments: Any, **keywords: Any) -> Any:
    """In lockstep, for `PneumaticsBase.getForType`, which makes one without its constructor."""
    module = original(*arguments, **keywords)
    attach(module, _module_for(*arguments, **keywords))
    return module


def answer_for_controller() -> None:
    def browned_out() -> bool:
        return registry.latest is not None and registry.latest.browned_out

    voltage = staticmethod(lambda: registry.voltage)
    patching.replace(wpilib.PneumaticsBase, "getForType", staticmethod(_module_for))
    patching.replace(wpilib.RobotController, "isBrownedOut", staticmethod(browned_out))
    patching.replace(wpilib.RobotController, "getBatteryVoltage", voltage)
    patching.replace(wpilib.RobotController, "getInputVoltage", voltage)
    if optional(wpilib.DriverStation, "getBatteryVoltage"):
        patching.replace(wpilib.DriverStation, "getBatteryVoltage", voltage)
