"""The sensors on the robot controller's digital and analog inputs."""

import math
from typing import Any

from frcsim_bridge.adapters import base
from frcsim_bridge.adapters.base import OnDashboard, answering, calls, reads, registry, sets
from frcsim_bridge.models.inputs import AbsoluteInput, Quadrature, Switch
from frcsim_bridge.models.outputs import limited
from frcsim_bridge.seasons import view

FULL_SCALE = 4095  # the analog converter's


def channel_of(source: Any, kind: str) -> int:
    """Constructors take a channel or an input. An input that is passed is no longer a device."""
    if hasattr(source, "__index__"):
        return int(source)
    channel = int(view(source).getChannel())
    registry.forget(f"{kind}:{channel}")
    return channel


class DigitalInput(OnDashboard):
    _widget = "Digital Input"
    get, getChannel = reads("level"), reads("number")

    def __init__(self, channel: int) -> None:
        super().__init__(Switch(registry, f"dio:{channel}"))


@answering(None, "setSamplesToAverage")
class Encoder(OnDashboard):
    _widget, _getter = "Quadrature Encoder", "getDistance"
    get, getDistance, getRate = reads("count"), reads("distance"), reads("rate")
    getPeriod, getStopped, getDirection = reads("period"), reads("stopped"), reads("forwards")
    setDistancePerPulse = sets("distance_per_pulse")
    getDistancePerPulse = reads("distance_per_pulse")
    setMaxPeriod, setReverseDirection = sets("longest_period"), calls("reverse")
    reset = base.unless_simulating(calls("sensor.set_position", 0.0))

    def __init__(
        self,
        aChannel: Any = None,
        bChannel: Any = None,
        reverseDirection: bool = False,
        encodingType: Any = 2,
        *,
        aSource: Any = None,
        bSource: Any = None,
    ) -> None:
        model = Quadrature(registry, f"encoder:{channel_of(aSource or aChannel, 'dio')}")
        model.other_input = f"dio:{channel_of(bSource or bChannel, 'dio')}"
        model.reverse(reverseDirection)
        self._scale = 1 << int(encodingType)
        super().__init__(model)

    def getRaw(self) -> int:
        return int(self._model.count * self._scale)

    def getEncodingScale(self) -> int:
        return self._scale

    def setMinRate(self, minRate: float) -> None:
        self.setMaxPeriod(abs(self._model.distance_per_pulse / minRate) if minRate else math.inf)


class OnInput(OnDashboard):
    _widget, _kind = "Analog Input", "analog"
    getChannel = reads("number")

    def __init__(self, channel: Any) -> None:
        super().__init__(AbsoluteInput(registry, f"{self._kind}:{channel_of(channel, self._kind)}"))


@answering(None, "setAverageBits setOversampleBits")
class AnalogInput(OnInput):
    _getter = "getVoltage"
    getVoltage = getAverageVoltage = reads("volts")

    def getValue(self) -> int:
        return round(FULL_SCALE * float(self._model.share))

    getAverageValue = getValue


class AnalogPotentiometer(OnInput):
    def __init__(
        self, channel: Any = None, fullRange: float = 1.0, offset: float = 0.0, *, input: Any = None
    ) -> None:
        self._range, self._offset = fullRange, offset
        super().__init__(input or channel)

    def get(self) -> float:
        return float(self._model.share * self._range + self._offset)


class AnalogEncoder(OnInput):
    _widget = "AbsoluteEncoder"
    get, setInverted = reads("position"), sets("inverted")

    def __init__(
        self, channel: Any = None, fullRange: float = 1.0, expectedZero: float = 0.0, **source: Any
    ) -> None:
        super().__init__(next(iter(source.values()), channel))
        self._model.full_range, self._model.expected_zero = fullRange, expectedZero

    def setVoltagePercentageRange(self, min: float, max: float) -> None:
        self._model.low, self._model.high = limited(min, 0.0), limited(max, 0.0)


@answering(None, "setAssumedFrequency setConnectedFrequencyThreshold")
class DutyCycleEncoder(AnalogEncoder):
    _kind = "dio"
    isConnected, getSourceChannel = reads("connected"), reads("number")
    setDutyCycleRange = AnalogEncoder.setVoltagePercentageRange

    def getFrequency(self) -> int:
        return int(self._model.frequency) if self._model.connected else 0


ON_PINS = (DigitalInput, DutyCycleEncoder, AnalogInput, AnalogPotentiometer, AnalogEncoder)
