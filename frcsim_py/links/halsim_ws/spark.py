"""REV's SPARK MAX and SPARK Flex.

The protocol carries a SPARK's command and its sensors' settings. Its gains, inversion, leader and
limits come from the model's `[[code.spark]]` tables.
"""

import math
from collections.abc import Iterable
from typing import Any, ClassVar

from frcsim_bridge.models.catalog import ENDS, SPARKS, USUAL_BUS, kind_of, sibling
from frcsim_bridge.models.registry import Registry
from frcsim_bridge.models.spark import CONTROLS, PARTS, Spark
from frcsim_bridge.models.spark_parameters import Parameters
from frcsim_bridge.wire import Control
from frcsim_py.links.halsim_ws.device import Device, Devices, bus_in, name_of
from frcsim_py.links.halsim_ws.mirror import Address, Channel, Mirror

TITLES = {  # by port: what follows the SPARK's own name
    "encoder": " RELATIVE ENCODER",
    "alternate": " ALTERNATE ENCODER",
    "absolute": " ABSOLUTE ENCODER",
    "analog": " ANALOG SENSOR",
    **{f"{end}_limit": f" LIMIT SWITCH ({end.upper()})" for end in ENDS},
}
SETTINGS = {  # by key: a sensor's parameter, and its value while the key is missing or 0
    "<Is Inverted": ("Inverted", 0.0),
    "<Position Conversion Factor": ("PositionConversionFactor", 1.0),
    "<Velocity Conversion Factor": ("VelocityConversionFactor", 1.0),
}


def titles(mirror: Mirror, registry: Registry) -> dict[str, str]:
    """The protocol's title for each SPARK that the code has made, by its name in the model."""
    simulated = (title for kind, title in mirror.channels if kind == "SimDevice")
    names = {title: name_of(title, mirror, registry) for title in simulated if title.endswith("]")}
    return {name: title for title, name in names.items() if name and kind_of(name) in SPARKS}


class OnSpark(Device):
    model: Spark
    _revision, _title = -1, ""

    @property
    def port(self) -> str:
        return self.spec.kind.partition("_")[2] or "encoder"

    def make_model(self) -> Spark:
        registry, name = self.registry, self.spec.name
        host = sibling(
            name, "sparkflex" if sibling(name, "sparkflex") in registry.specs else "sparkmax"
        )
        host = name if self.spec.role == "onboard_motor" else host
        brushless = sibling(name, "spark_encoder") not in registry.specs
        found = registry.models.get(host)
        return found if isinstance(found, Spark) else registry.add(Spark(registry, host, brushless))

    @property
    def title(self) -> str:
        """The SPARK's own, or "" until the code makes it."""
        if self._revision != self.mirror.revision:
            self._revision, made = self.mirror.revision, titles(self.mirror, self.registry)
            hosts = (sibling(self.spec.name, kind) for kind in SPARKS)
            self._title = made.get(self.model.name) or next(filter(None, map(made.get, hosts)), "")
            if (bus := bus_in(self._title, self.mirror) or USUAL_BUS) != self.model.bus:
                self.model.bus = bus  # its leader is on the same one
                self.model.note_change()
        return self._title

    def address(self) -> Address:
        part = TITLES[self.port]
        part = part.replace("ALTERNATE", "EXTERNAL") if "Flex" in self.title else part
        return ("SimDevice", self.title + part)


class Encoder(OnSpark):
    """The code reads its values as they are, so the model applies its settings."""

    def write(self) -> None:
        channel, spark, part = self.channel, self.model, PARTS[self.port]
        heard = {
            f"{part}.{name}": channel.get(key) or usual for key, (name, usual) in SETTINGS.items()
        }
        if self.port == "absolute":
            heard["absoluteEncoder.ZeroOffset"] = channel.get("<Zero Offset")
        spark.set_parameters(heard)
        if not (sensor := spark.sensors[self.port]).absolute:
            self.follow(">Position", sensor)
        channel.show(">Position", sensor.position)
        channel.show(">Velocity", sensor.velocity)
        if self.port == "analog":
            channel.show(">Voltage", spark.analog_volts)


class LimitSwitch(OnSpark):
    def write(self) -> None:
        self.channel.show(">Is Pressed", self.model.is_pressed(self.port.removesuffix("_limit")))


class Motor(Encoder):
    STATUS: ClassVar = {
        "<Applied Output": "applied_output",
        "<Motor Current": "output_current",
        "<Bus Voltage": "readings.bus_voltage",
    }
    lacked_gains = False

    def make_model(self) -> Spark:
        spark = super().make_model()
        spark.parameters = Parameters()
        for name, slot, value in self.code.get("parameters", ()):
            spark.parameters.set(name, value, slot)
        spark.refresh()
        return spark

    @property
    def controller(self) -> Channel:
        return self.mirror["SimDevice", self.title]

    def write(self) -> None:
        if self.model.brushless:
            super().write()

    def write_status(self) -> None:
        """The protocol calls these outputs, but only the code's own simulation would set them."""
        self.show(self.controller, self.STATUS)

    def read(self) -> None:
        def heard(key: str) -> float:
            return self.controller.command.get(key) or 0.0

        # JSON has no NaN or infinity, so the extension sends null. The robot's harness reports it.
        setpoint = self.controller.command.get("<Setpoint", 0.0)
        self.model.request(
            math.nan if setpoint is None else setpoint,
            int(heard("<Control Mode")),
            int(heard("<Closed Loop Slot")),
            heard("<Arbitrary Feedforward"),
            int(heard("<ArbFF Units")),
        )
        self.lacked_gains |= self.model.lacks_gains

    def has_output(self) -> bool:
        return bool(self.model.setpoint or self.model.feedforward)

    def warnings(self) -> Iterable[str]:
        if self.lacked_gains:
            yield (
                f"[controller.no-gains] {self.spec.name}: The code runs it in closed loop, but "
                "halsim_ws doesn't carry its gains. Copy them into a [[code.spark]] table of the "
                "model."
            )


def describe(mirror: Mirror, title: str) -> dict[str, Any]:
    """Every SPARK lists all the sensors that it could have, so those are no sign of use."""
    controller, encoder, absolute = (
        mirror["SimDevice", title + part] for part in ("", TITLES["encoder"], TITLES["absolute"])
    )
    details: dict[str, Any] = {
        f"{quantity}_factor": encoder.get(f"<{quantity.title()} Conversion Factor", 1.0)
        for quantity in ("position", "velocity")
    }
    if controller.commands > 1:  # the first is only the state that it was made with
        details["control"] = CONTROLS.get(int(controller.get("<Control Mode")), Control.NEUTRAL)
        details["setpoint"] = controller.get("<Setpoint")
    given = {
        "factor": absolute.get("<Position Conversion Factor") or 1.0,
        "zero": absolute.get("<Zero Offset"),
        "inverted": bool(absolute.get("<Is Inverted")),
    }
    is_set_up = given != {"factor": 1.0, "zero": 0.0, "inverted": False}
    return details | ({"absolute": given} if is_set_up else {})


DEVICES: Devices = {
    ("sparkmax", "onboard_motor"): Motor,
    ("sparkflex", "onboard_motor"): Motor,
    **{(f"spark_{port}", "encoder"): Encoder for port in PARTS},
    **{(f"spark_{end}_limit", "switch"): LimitSwitch for end in ENDS},
}
