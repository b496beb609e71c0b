"""Stand-ins for a drive's gains that were saved on its Talons, where the code can't show them."""

import math

from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import kind_of, number_of
from frcsim_bridge.settings import SavedSettings
from frcsim_py.workflows.discovery.layout import Layout

# Estimates, in volts. The second two are for each turn a second of a rotor.
STEERING_P, WHEEL_V, WHEEL_P = 60.0, 0.12, 0.1
IN_MODULE_TURNS = 3.0  # no steering is geared less than this


def assume_gains(devices: Details) -> bool:
    """Gives `saved` settings to the Talons that close a loop with none. True if it did."""
    lacking = [each for each in devices.values() if "no_gains" in each and "saved" not in each]
    for details in lacking if len(lacking) >= 2 else ():
        slot, setpoint, volts = details["no_gains"]
        gains = {"k_p": STEERING_P} if setpoint == "position" else {"k_p": WHEEL_P, "k_v": WHEEL_V}
        details["saved"] = {"slot": slot} | {name: gain / volts for name, gain in gains.items()}
    return len(lacking) >= 2


def forget_unknown_gearing(layout: Layout, devices: Details) -> None:
    """Setpoints in turns of the module say nothing of the gearing, which the Talon knew."""
    for module in layout.modules:
        if "saved" in devices[next(iter(module.steer.motors))]:
            if layout.stated.get("steer_gearing", math.inf) < IN_MODULE_TURNS:
                del layout.stated["steer_gearing"]
            if (module.steer.rotor_slope or 0) > 1 / IN_MODULE_TURNS:
                module.steer.rotor_slope = None


def saved_settings(layout: Layout, devices: Details, gearing: float) -> dict[str, SavedSettings]:
    """The assumed settings of each Talon in the drive. `gearing` is the steering's."""
    steering = {motor: each.steer for each in layout.modules for motor in each.steer.motors}
    found: dict[str, SavedSettings] = {}
    for motor in (name for axis in layout.axes() for name in axis.motors):
        if "saved" not in devices.get(motor, {}):
            continue
        found[motor] = saved = devices[motor]["saved"].copy()
        if (steer := steering.get(motor)) is None:
            continue
        if "steer_gearing" in layout.stated:
            saved["k_p"] /= gearing
        elif steer.encoder and kind_of(steer.encoder.device) == "cancoder":
            saved["remote_cancoder"] = number_of(steer.encoder.device)
        else:
            saved["sensor_to_mechanism_ratio"] = gearing
    return found
