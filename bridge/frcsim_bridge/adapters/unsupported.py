"""The hardware that isn't simulated. Code that uses it is warned, or on a controller refused."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from frcsim_bridge import patching, team_code
from frcsim_bridge.adapters.base import NO_STAND_IN, Adapter, forbid, registry
from frcsim_bridge.seasons import MissingError, devices, name_in

# Each table is by module. A name that a release lacks can't be used, and so is passed over.
UNSIMULATED = {  # classes that read hardware
    "wpilib": "ADXL345_I2C ADXL345_SPI ADXL362 AnalogAccelerometer BuiltInAccelerometer CAN "
    f"Counter DigitalGlitchFilter I2C SPI SerialPort Ultrasonic {devices.UNSIMULATED}",
    "wpilib.counter": "ExternalDirectionCounter Tachometer UpDownCounter",
    "wpilib_drivers": "GoBildaPinpoint",
    "rev": "A301 ColorSensorV3 DetachedEncoder DetachedEncoderLowLevel ServoHub ServoHubLowLevel "
    "SplineEncoder",
    "navx": "Navx",
    "phoenix5": "CANifier",
    "phoenix5.sensors": "BasePigeon PigeonIMU WPI_PigeonIMU",
    "playingwithfusion": "CANVenom TMD37003 TimeOfFlight",
}
NO_STAND_INS = {  # classes that work in lockstep, or that read nothing
    "wpilib": "AnalogOutput AnalogTrigger DutyCycle NidecBrushless PWM Relay SharpIR "
    "SynchronousInterrupt",
    "phoenix5.led": "CANdle",
}
_ADIS = (
    "getXComplementaryAngle getYComplementaryAngle getXFilteredAccelAngle getYFilteredAccelAngle"
)
_SPARK = (
    "getMotorTemperature getFirmwareVersion getSerialNumber getPeriodicStatus8 getPeriodicStatus9"
)
UNSIMULATED_METHODS = {  # of classes that otherwise work
    "wpilib": {
        "ADIS16470_IMU": _ADIS,
        "ADIS16448_IMU": f"{_ADIS} getBarometricPressure getTemperature getMagneticFieldX "
        "getMagneticFieldY getMagneticFieldZ",
        "AnalogInput": "getAccumulatorCount getAccumulatorOutput getAccumulatorValue",
        "Encoder": "setIndexSource",
        "PneumaticHub": "getSolenoidsTotalCurrent getSolenoidsVoltage getVersion",
        "PowerDistribution": "getAllCurrents getCurrent getTemperature getTotalEnergy getVersion",
        "SharpIR": "getRange",  # its static functions make one without its constructor
        "RobotController": "getCANStatus getCPUTemp getComments getCurrent3V3 getCurrent5V "
        "getCurrent6V getInputCurrent getRSLState getSerialNumber getTeamNumber",
    },
    "rev": {"SparkMax": _SPARK, "SparkFlex": _SPARK},
    "navx": {
        "AHRS": "getAltitude getBarometricPressure "
        + " ".join(
            f"get{name}{axis}"
            for name in ("Displacement", "Velocity", "RobotCentricVelocity", "RawMag")
            for axis in "XYZ"
        )
    },
}


def _found(owner: Any, names: str) -> Iterator[str]:
    for name in names.split():
        with contextlib.suppress(MissingError):
            yield name_in(owner, name)


def warn(owner: str, used: list[str], method: str, *_: Any, **__: Any) -> None:
    """One warning for each class, which lists those of its methods that the code has used."""
    if method not in used:
        used.append(method)
        what = f"{owner}.{', '.join(used)}" if method else owner
        registry.warnings[owner] = (
            f"[device.not-simulated] {team_code.current_line() or 'A library'} uses {what}, which "
            "frcsim doesn't simulate. What it reads doesn't follow the robot. "
            "Set its values in the code's own simulation, if they matter."
        )


def _warn_of(module: Any, only_stand_ins: bool) -> None:
    library = module.__name__
    for name in () if only_stand_ins else _found(module, UNSIMULATED.get(library, "")):
        note = functools.partial(warn, f"{library}.{name}", [], "")
        patching.after(getattr(module, name), "__init__", note)
    for name, methods in UNSIMULATED_METHODS.get(library, {}).items():
        kind, used = getattr(module, name, object), list[str]()
        if issubclass(kind, Adapter) or not only_stand_ins:
            for method in _found(kind, methods):
                patching.after(
                    kind, method, functools.partial(warn, f"{library}.{name}", used, method)
                )


def _refuse(module: Any) -> None:
    for table in (UNSIMULATED, NO_STAND_INS):
        for name in _found(module, table.get(module.__name__, "")):
            forbid(getattr(module, name), NO_STAND_IN)


def warn_of_all(on_controller: bool) -> None:
    """This comes after the adapters. On a controller, its own real readings need no warning."""
    for library in UNSIMULATED:
        patching.after_import(library, functools.partial(_warn_of, only_stand_ins=on_controller))


def refuse_all() -> None:
    for module in UNSIMULATED | NO_STAND_INS:
        patching.after_import(module, _refuse)
