"""Catching a NaN or an infinity on its way to a motor, before a library hides it.

WPILib's PWM turns a NaN into zero, and REVLib turns it into full reverse.
"""

import functools
from collections.abc import Callable, Iterable
from math import isfinite
from typing import Any

from frcsim_bridge.adapters.base import registry
from frcsim_bridge.seasons import name_in, optional, unwrap

Namer = Callable[[Any], str]  # from the code's object to the model file's name for its device


def _checked(value: Any, device: Any, name_of: Namer) -> Any:
    if not isinstance(value, float) or isfinite(value):
        return value
    registry.not_finite[name_of(device)] = value
    return 0.0


def _watch_method(kind: type, name: str, name_of: Namer) -> None:
    original = getattr(kind, name)

    def checked(device: Any, *arguments: Any, **keywords: Any) -> tuple[Any, dict[str, Any]]:
        numbers = tuple(_checked(each, device, name_of) for each in arguments)
        return numbers, {key: _checked(keywords[key], device, name_of) for key in keywords}

    def call(device: Any, *arguments: Any, **keywords: Any) -> Any:
        for value in (*arguments, *keywords.values()) if keywords else arguments:
            if isinstance(value, float) and not isfinite(value):
                arguments, keywords = checked(device, *arguments, **keywords)
                break
        if keywords:
            return original(device, *arguments, **keywords)
        return original(device, *arguments)

    # Compiled code tells a call from a subclass's own method by the calling function's name.
    call.__code__ = call.__code__.replace(co_name=name)
    setattr(kind, name, functools.wraps(original)(call))


def watch(kind: Any, methods: Iterable[str], name_of: Namer) -> None:
    """These methods get zero in place of such a number, and the simulator is told of it."""
    for method in methods:
        if optional(kind, method) is not None:
            _watch_method(unwrap(kind), name_in(kind, method), name_of)
