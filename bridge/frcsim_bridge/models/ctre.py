"""What the models of Phoenix 6's devices share. `config` is one of CTRE's plain Python objects."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, NamedTuple

from frcsim_bridge.models.ctre_frames import INSTANT, Rates, StatusFrames
from frcsim_bridge.models.registry import Model, Registry
from frcsim_bridge.settings import CodeSettings, Sampling
from frcsim_bridge.wire import ROLES

Getter = Callable[[Any], Any]  # from a device's model to the present value of one of its signals


class Address(NamedTuple):
    kind: str
    number: int
    bus: str


class _Held(NamedTuple):
    """A signal as its latest frame had it."""

    getter: Getter
    frame: int
    value: Any
    taken: int


class CtreDevice(Model):
    # The settings that take effect: for each group of the configuration, its fields or "*".
    MODELLED: ClassVar[Mapping[str, str]] = {}
    FAULTS: ClassVar[Collection[str]] = ()  # those that `faults` can give

    def __init__(
        self, registry: Registry, address: Address, config: Any, rates: Mapping[str, Rates]
    ) -> None:
        super().__init__(registry, registry.name_for(*address))
        self.address, self.config = address, config
        self.applied: set[str] = set()  # the groups that the code has applied
        self.sticky_faults: set[str] = set()
        self.frames = StatusFrames(rates)
        self._held: dict[str, _Held] = {}
        self._specs: object = None  # those that its frames were planned for
        self._planned = 0  # when they were, in µs: a signal that is turned off dates from then
        self.set_up()

    def set_up(self) -> None:
        """Make its sensors."""

    def configure(self) -> None:
        """Take up a change to `config`."""

    def measure(self) -> None:
        """Take what it needs of the latest readings."""

    def faults(self) -> Collection[str]:
        """Those that it has at present, such as "forward_soft_limit"."""
        return ()

    def set_position(self, position: float) -> None:
        """In turns, or for a Pigeon in degrees."""

    def control(self, request: Any) -> None:
        """`request` is CTRE's own object, and the model may keep it."""
        self.warn(f"the request {type(request).__name__}")

    def peer(self, kind: str, number: int) -> str:
        """The name of another device on its bus."""
        return self.registry.name_for(kind, number, self.address.bus)

    def warn(self, what: str, instead: str = "It has no effect.") -> None:
        """One warning covers every device that uses the same thing."""
        self.registry.warn_not_simulated(self.name, what, instead)

    def parts(self) -> list[str]:
        """The devices of the model file whose readings go in its frames."""
        return [self.name]

    def plan_frames(self) -> None:
        specs = self._specs = self.registry.specs
        given = (specs[name].settings.get("reports") for name in self.parts() if name in specs)
        self.frames.plan(next(given, None) or INSTANT)
        self._planned = self.time
        self._held = {name: each for name, each in self._held.items() if self.frames.is_held(name)}
        self.note_change()

    def set_frequency(self, signal: str, hertz: float) -> None:
        self.frames.asked[signal] = hertz
        self.plan_frames()

    def period(self, signal: str) -> float:
        """In seconds; 0 if it is not sent."""
        return self.frames.periods[signal] / 1e6

    def sampling(self, name: str = "") -> Sampling:
        """For its own readings, or those of something that is plugged into it."""
        spec = self.registry.specs.get(name or self.name)
        readings = ROLES[spec.role].readings if spec else ()
        return {"periods": dict.fromkeys(readings, self.frames.sampling_period / 1e6)}

    def settings(self) -> CodeSettings:
        return {"sampling": self.sampling()}

    @property
    def time(self) -> int:
        """Of the latest readings, in µs."""
        return latest.time if (latest := self.registry.latest) else 0

    def taken(self) -> int:
        """When the latest readings were sampled, in µs."""
        return self.frames.taken(latest.time if (latest := self.registry.latest) else 0)

    def update(self) -> None:
        if self._specs is not self.registry.specs:
            self.plan_frames()
        self.measure()
        if faults := self.faults():
            self.sticky_faults.update(faults)
        time = self.time
        for signal, held in self._held.items():
            if held.frame != self.frames.count(signal, time):
                self._hold(signal, held.getter)

    def _hold(self, signal: str, getter: Getter) -> _Held:
        taken = self.taken() if self.frames.periods[signal] else self._planned
        held = _Held(getter, self.frames.count(signal, self.time), getter(self), taken)
        self._held[signal] = held
        return held

    def report(self, signal: str, getter: Getter) -> tuple[Any, int]:
        """A signal's value as the code sees it, and when that was sampled."""
        if not self.frames.is_held(signal):
            return getter(self), self.taken()
        return (self._held.get(signal) or self._hold(signal, getter))[2:]

    def resend(self) -> None:
        """The code has moved a zero, so no frame is to keep a value from before."""
        self._held = {}
