"""What `fit` and `compare` share: reading the flags that name a log's entries and its unit."""

from collections.abc import Sequence

from frcsim_py.errors import InputError, suggest
from frcsim_py.workflows.calibration.reading import logs
from frcsim_py.workflows.calibration.reading.units import UNITS, Unit, unit_named, words_of


def signals_of(
    volts: Sequence[str] | None,
    velocity: Sequence[str] | None,
    position: Sequence[str] | None,
    battery: str | None,
    gyro: str | None,
    pose: str | None = None,
) -> logs.Signals:
    signals = logs.Signals(volts or (), velocity or (), position or (), battery, gyro, pose)
    if len({len(signals.volts), len(signals.velocity), len(position or signals.volts)}) > 1:
        cause = "Each motor needs one --volts and one --velocity, and all or none a --position."
        raise InputError("value.conflict", "--volts", cause, "Give them in the same order.")
    return signals


def unit_of(text: str | None) -> Unit | None:
    if text is None:
        return None
    if unit := UNITS.get(text.strip().lower()) or unit_named(words_of(text)):
        return unit
    raise InputError("value.unknown", "--units", f'"{text}" is unknown.', suggest(text, UNITS))
