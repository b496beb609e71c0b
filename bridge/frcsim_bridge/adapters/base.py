"""The two ways that an adapter is put to use: in place of a real class, or answering for it."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, Protocol, TypeVar
from weakref import ref

from frcsim_bridge import patching
from frcsim_bridge.models.catalog import USUAL_BUS
from frcsim_bridge.models.registry import Model, Registry
from frcsim_bridge.seasons import devices, name_in, optional, respelled, spell
from frcsim_bridge.team_simulation import is_team_simulation

NO_STAND_IN = "has no stand-in with hardware in the loop. Leave it out when hil.enable() is True."
TOO_EARLY = "before hil.enable(). Move the call to the top of robot.py."
ROOM_TEMPERATURE = 25.0  # °C
AnyClass = TypeVar("AnyClass", bound=type)
Method = Callable[..., Any]

registry = Registry()
refusal_listeners: list[Callable[[str], None]] = []
# By the real object. Each reading looks here, and a WeakKeyDictionary would take twice as long.
_adapters: dict[ref[Any], Any] = {}


def adapter_of(real: Any) -> Any:
    return _adapters[ref(real)]


def attach(real: Any, adapter: "Adapter") -> None:
    """It is kept for as long as the real object lives."""
    _adapters[ref(real, _adapters.pop)] = adapter


class Unsupported(RuntimeError):
    """The code asked for hardware that has no stand-in."""


def _taking_bus(constructor: Method) -> Method:
    """Where a season's constructors take a CAN bus, it goes to the adapter's `_bus` instead."""

    @functools.wraps(constructor)
    def construct(adapter: "Adapter", *arguments: Any, **keywords: Any) -> None:
        def is_bus(given: Any) -> bool:
            return isinstance(given, devices.BUS_ARGUMENT)

        for bus in filter(is_bus, (*arguments, *keywords.values())):
            adapter._bus = bus.name.lower()
        named = {name: each for name, each in keywords.items() if not is_bus(each)}
        constructor(adapter, *itertools.filterfalse(is_bus, arguments), **named)

    return construct


class Adapter:
    """The methods of one of a library's classes, under WPILib 2026's names.

    Its other names are private, since the team's code may subclass a stand-in.
    """

    _name = ""  # the model file's for the device, such as "encoder:0"
    _model: Any
    _bus = USUAL_BUS
    _real: ClassVar[Any] = None  # the class that it stands in for
    _methods: ClassVar[frozenset[str]] = frozenset()  # those that can answer for the real class
    _LEFT_TO_LIBRARY: ClassVar = ""  # those of them that don't
    _PARTS: ClassVar = ""  # getters that hand out another adapter
    _ALWAYS_ANSWERS: ClassVar = False  # even for a device that the model file lacks
    _ALWAYS_STANDS_IN: ClassVar = False  # even in lockstep
    _in_library = False  # while a method of the real object runs

    def __init_subclass__(cls) -> None:
        own = {name for name, member in vars(cls).items() if inspect.isfunction(member)}
        inherited = [base._methods for base in cls.__bases__ if issubclass(base, Adapter)]
        cls._methods = frozenset(name for name in own if name[0] != "_").union(*inherited)
        if "__init__" in own and devices.BUS_ARGUMENT:
            cls.__init__ = _taking_bus(cls.__init__)  # type: ignore[method-assign]
        respelled(cls)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._real, name):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        raise AttributeError(f"{self._real.__name__}.{name} {NO_STAND_IN}")


class OnDashboard(Adapter, devices.Displayed):
    """An adapter of a class that can be put on a dashboard."""

    def __init__(self, model: Model) -> None:
        devices.Displayed.__init__(self)
        self._name, self._model = model.name, registry.add(model)


class Adapt(Protocol):
    """`substitute` or `overlay`. `names` are the module's classes; by default, the adapter's."""

    def __call__(self, adapter: type[Adapter], module: Any, *names: str) -> None: ...


# These give an adapter's methods in terms of its model. A path is such as "sensor.position".


def reads(path: str) -> Method:
    read = attrgetter(f"_model.{path}")
    return lambda adapter: read(adapter)


def sets(path: str, result: Any = None) -> Method:
    owner, _, name = f"_model.{path}".rpartition(".")

    def write(adapter: Adapter, *arguments: Any, **keywords: Any) -> Any:
        setattr(attrgetter(owner)(adapter), name, *arguments, *keywords.values())
        return result

    return write


def calls(path: str, *fixed: Any, result: Any = None) -> Method:
    """With the `fixed` arguments, and then the code's one if it gives one."""
    find = attrgetter(f"_model.{path}")

    def call(adapter: Adapter, *arguments: Any, **keywords: Any) -> Any:
        answer = find(adapter)(*fixed, *arguments, *keywords.values())
        return answer if result is None else result

    return call


def unless_simulating(method: Method, result: Any = None) -> Method:
    """For a method that sets a reading, as a team's own simulation may do."""

    @functools.wraps(method)
    def call(adapter: Adapter, *arguments: Any, **keywords: Any) -> Any:
        return (
            result if is_team_simulation(adapter._name) else method(adapter, *arguments, **keywords)
        )

    return call


def answering(answer: Any, names: str) -> Callable[[AnyClass], AnyClass]:
    """Gives a stand-in methods that only return this. In lockstep, the library answers them."""

    def decorate(adapter: AnyClass) -> AnyClass:
        for name in {*names.split(), *map(spell, names.split())}:
            setattr(adapter, name, lambda *_, **__: answer)
        return adapter

    return decorate


def _real_classes(adapter: type, module: Any, names: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for name in names or (adapter.__name__,):
        if (real := optional(module, name)) is not None:
            yield name, real


def refuse(reason: str) -> NoReturn:
    for listener in refusal_listeners:
        listener(reason)
    raise Unsupported(reason)


def forbid(real: type, why: str) -> None:
    """A real class is refused in its own constructor, so no alias or subclass gets past."""

    def construct(device: Any, *_: Any, **__: Any) -> None:
        library = real.__module__.partition(".")[0]
        kind = next(kind for kind in type(device).__mro__ if kind.__module__.startswith(library))
        refuse(f"{library}.{kind.__name__} {why}")

    patching.replace(real, "__init__", construct)


def _stand_in(adapter: type[Adapter], module: Any, name: str, real: type) -> None:
    """The stand-in gets the real class's enumerations and constants."""
    for member in dir(real):
        theirs, ours = getattr(real, member), inspect.getattr_static(adapter, member, None)
        if ours is None and (member[0].isupper() or member[0] == "k"):
            setattr(adapter, member, theirs)
        elif adapter._real is None and member[0] != "_" and inspect.isfunction(ours):
            setattr(adapter, member, devices.returning_as(theirs, ours))
    adapter._real = real
    patching.replace(module, name, adapter)


def substitute(adapter: type[Adapter], module: Any, *names: str) -> None:
    """Put an adapter in a class's place, and let no real one be made."""
    for name, real in _real_classes(adapter, module, names):
        _stand_in(adapter, module, name, real)
        forbid(real, f"was imported {TOO_EARLY}")


def _reading(original: Method, ours: Method) -> Method:
    """A device that the model file lacks is left to the team's own simulation."""

    def call(real: Any, *arguments: Any, **keywords: Any) -> Any:
        registry.on_read()
        adapter = _adapters.get(ref(real))
        if adapter is None or not (adapter._name in registry.specs or adapter._ALWAYS_ANSWERS):
            return original(real, *arguments, **keywords)
        return ours(adapter, *arguments, **keywords) if arguments or keywords else ours(adapter)

    registry.getters.add(call)
    return call


def _changing(original: Method, ours: Method) -> Method:
    """The real method goes first, so that it checks the arguments as it does on a robot."""

    def call(real: Any, *arguments: Any, **keywords: Any) -> Any:
        adapter = _adapters.get(ref(real))
        if adapter is None or adapter._in_library:
            return original(real, *arguments, **keywords)
        adapter._in_library = True
        try:
            result = original(real, *arguments, **keywords)
        finally:
            adapter._in_library = False
        if isinstance(part := ours(adapter, *arguments, **keywords), Adapter):
            attach(result, part)
        return result

    return call


def _answer(adapter: type[Adapter], real: type, method: str) -> None:
    name = name_in(real, method)
    original, ours = getattr(real, name), getattr(adapter, name, None) or getattr(adapter, method)
    is_reading = method.startswith(("get", "is", "has")) and method not in adapter._PARTS.split()
    route = _reading if is_reading else _changing
    call = route(original, devices.returning_as(original, ours))
    # Compiled code tells a call from a subclass's own method by the calling function's name.
    call.__code__ = call.__code__.replace(co_name=name)
    setattr(real, name, functools.wraps(original)(call))


def overlay(adapter: type[Adapter], module: Any, *names: str) -> None:
    """Make an adapter beside each real object, to hear its settings and give its readings."""

    def construct(real: Any, *arguments: Any, **keywords: Any) -> None:
        attach(real, adapter(*arguments, **keywords))

    for name, real in _real_classes(adapter, module, names):
        if adapter._ALWAYS_STANDS_IN:
            _stand_in(adapter, module, name, real)
            continue
        patching.after(real, "__init__", construct)
        for method in adapter._methods.difference(adapter._LEFT_TO_LIBRARY.split()):
            if optional(real, method) is not None:
                _answer(adapter, real, method)
