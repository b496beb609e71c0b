"""The simulated HAL's pins. WPILib's own classes read them, and so do dashboards."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from frcsim_bridge.adapters import wpilib as adapters
from frcsim_bridge.adapters.base import overlay, registry
from frcsim_bridge.adapters.simulated import muting, not_finite
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.models.catalog import KINDS, from_simulated, kind_of, number_of, sibling
from frcsim_bridge.models.gyros import AXES, RateGyro
from frcsim_bridge.models.inputs import (
    PULSE_HERTZ,
    AbsoluteInput,
    Quadrature,
    Switch,
)
from frcsim_bridge.models.outputs import Pwm
from frcsim_bridge.seasons import (
    devices,
    hal_simulation,
    optional,
    simulation,
    view,
    wpilib,
)
from frcsim_bridge.wire import DeviceSpec

Writer = Callable[[], None]
# The true classes. The team's code gets muted ones under these names.
DIOSim, AnalogInputSim = simulation.DIOSim, simulation.AnalogInputSim
SimDeviceSim, EncoderSim = simulation.SimDeviceSim, simulation.EncoderSim
AnalogGyroSim = optional(simulation, "AnalogGyroSim")
ANGLES = {"adxrs450": {"angle_x": "z"}}  # by the name of a simulated value; the rest are ADIS units


def simulated_device(name: str) -> Any:
    """Of those that have its kind and number, the one that was made last."""
    wanted = f"{kind_of(name)}:{number_of(name)}"
    titles = [
        each for each in view(SimDeviceSim).enumerateDevices("") if from_simulated(each) == wanted
    ]
    return view(SimDeviceSim([title for title in titles if title.endswith("]")][-1]))


class SimulatedPwm(Pwm):
    def __init__(self, spec: DeviceSpec) -> None:
        super().__init__(registry, spec.name)
        output = simulation.PWMSim(spec.number)
        self._pulse = view(output).getPulseMicrosecond
        self._speed, self._position = devices.pwm_readers(output, spec.number)

    def command(self, role: str) -> Sequence[float]:
        if role == "servo":
            self.active, self.position = self._pulse() > 0, self._position()
            return self.active, self.position
        self.speed = self._speed()
        return (self.speed,)

    def made(self) -> Sequence[str]:
        return ()  # `_pins_in_use` says


def _pin_writer(spec: DeviceSpec) -> Writer:
    if spec.role == "switch":
        switch, set_level = Switch(registry, spec.name), view(DIOSim(spec.number)).setValue
        return lambda: set_level(switch.level)
    sensor = AbsoluteInput(registry, spec.name)
    if spec.kind == "analog":
        set_volts = view(AnalogInputSim(spec.number)).setVoltage
        return lambda: set_volts(sensor.volts)
    signal = view(view(simulation.DutyCycleSim).createForChannel(spec.number))
    signal.setFrequency(PULSE_HERTZ if spec.role == "distance" else sensor.frequency)
    return lambda: signal.setOutput(sensor.share)


def _encoder_writer(spec: DeviceSpec, encoder: Quadrature) -> Writer:
    counter = view(EncoderSim).createForChannel(spec.number)
    set_count, show_period = view(counter).setCount, devices.period_setter(counter)

    def write() -> None:
        set_count(encoder.count)
        show_period(encoder.period)

    return write


def _gyro_writer(spec: DeviceSpec, gyro: RateGyro) -> Writer:
    if spec.kind == "analog_gyro":
        set_angle = AnalogGyroSim(spec.number).setAngle
        return lambda: set_angle(gyro.yaw.position)
    device = simulated_device(spec.name)
    names = ANGLES.get(spec.kind, {f"gyro_angle_{axis}": axis for axis in AXES})
    values = [(device.getDouble(name).set, getattr(gyro, axis)) for name, axis in names.items()]

    def write() -> None:
        for show, sensor in values:
            show(sensor.position)

    return write


def _writers() -> Iterator[Writer]:
    """For those of the model's sensors that can be written to so far."""
    for spec in registry.specs.values():
        model = registry.models.get(spec.name)
        try:
            if isinstance(model, Quadrature):
                yield _encoder_writer(spec, model)
            elif isinstance(model, RateGyro):
                yield _gyro_writer(spec, model)
            elif spec.kind in ("dio", "analog") and spec.number < devices.CHANNELS[spec.kind]:
                yield _pin_writer(spec)
        except IndexError:  # the code has yet to make it, or has let it go
            continue


def _pins_in_use() -> Iterator[str]:
    """Less those that are part of another device, or that move nothing."""
    taken = {f"pwm:{devices.lights_channel(simulation.AddressableLEDSim)}"}
    for name, model in registry.models.items():
        if isinstance(model, Quadrature):
            taken |= {sibling(name, "dio"), model.other_input}
        elif name.startswith("analog_gyro"):
            taken.add(sibling(name, "analog"))
    for kind, pin_class in (
        ("pwm", simulation.PWMSim),
        ("dio", DIOSim),
        ("analog", AnalogInputSim),
    ):
        for channel in range(devices.CHANNELS[kind]):
            pin: Any = view(pin_class(channel))
            in_use = pin.getInitialized() and (kind != "dio" or pin.getIsInput())
            in_use = in_use or (kind == "dio" and devices.has_duty_cycle(channel))
            if in_use and f"{kind}:{channel}" not in taken:
                yield f"{kind}:{channel}"


def _pwm_name(output: Any) -> str:
    return f"pwm:{view(output).getChannel()}"


def install(hardware: Hardware) -> None:
    def bind() -> None:
        hardware.writers = list(_writers())

    # With their simulated devices off, the absolute encoders read the raw signal, and apply the
    # code's range, zero and inversion to it as they do on a robot.
    for kind in ("dio", "analog"):
        hal_simulation.setSimDeviceEnabled(KINDS[kind].simulated, False)
    adapters.install(overlay)
    muting.install()
    not_finite.watch(wpilib.PWMMotorController, ("set", "setVoltage"), _pwm_name)
    if (servo := optional(wpilib, "Servo")) is not None:
        not_finite.watch(servo, ("set", "setAngle", "setPosition"), _pwm_name)
    hardware.surveys.append(_pins_in_use)
    hardware.on_making.append(bind)
    hardware.bind_after_making(wpilib.DigitalInput, wpilib.DutyCycle, wpilib.DutyCycleEncoder)
    for spec in registry.specs.values():
        if spec.kind == "pwm" and spec.number < devices.CHANNELS["pwm"]:
            registry.add(SimulatedPwm(spec))
    hardware.bind()
