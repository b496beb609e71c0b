"""Swerve modules by the names that teams buy them under."""

import re
from dataclasses import dataclass

from frcsim_py.notation.usual import INCH


@dataclass(frozen=True)
class ModulePreset:
    """Gearings are motor turns per turn of the wheel or of the module."""

    name: str
    gearing: float
    steer_gearing: float
    wheel_diameter: float


def _family(
    name: str, steer_gearing: float, inches: float, gearings: dict[str, float]
) -> list[ModulePreset]:
    return [
        ModulePreset(f"{name} {level}", gearing, steer_gearing, inches * INCH)
        for level, gearing in gearings.items()
    ]


_MK4 = {"L1": 8.14, "L2": 6.75, "L3": 6.12}
_MK5 = {"R1": 7.03, "R2": 6.03, "R3": 5.27}
# The pinion drives a 22-tooth spur gear, and a 15-tooth bevel pinion a 45-tooth bevel gear.
_MAXSWERVE = {f"{teeth}T": 22 / teeth * 45 / 15 for teeth in (12, 13, 14)}

MODULE_PRESETS = (
    *_family("MK4i", 150 / 7, 4, _MK4),
    *_family("MK4", 12.8, 4, {**_MK4, "L4": 5.14}),
    *_family("MK4n", 18.75, 4, {"L1": 7.13, "L2": 5.90, "L3": 5.36}),
    *_family("MK5n", 287 / 11, 4, _MK5),
    *_family("MK5i", 26, 4, _MK5),
    *_family("MAXSwerve", 9424 / 203, 3, _MAXSWERVE),
)


def _plain(name: str) -> str:
    return re.sub(r"^(sds|rev)|[^a-z0-9]", "", name.strip().lower())


def find_preset(name: str) -> ModulePreset | None:
    """Letter case, spacing and a leading "SDS" or "REV" don't matter."""
    return next((preset for preset in MODULE_PRESETS if _plain(preset.name) == _plain(name)), None)
