"""The model's [code] table: how the program is run, and those of its settings that a link lacks."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from frcsim_bridge.declared import parse
from frcsim_bridge.models.catalog import SPARKS
from frcsim_bridge.seasons import ORIGINS, OriginName
from frcsim_bridge.settings import CodeKeys, SavedSettings
from frcsim_py.notation.section import Problem, Section, pick
from frcsim_py.robot.code_devices import AbsoluteEncoder, Spark, Talon, spark_parameters
from frcsim_py.robot.devices import DeviceName, MotorDevice
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.motor_ports import OnboardPort

FULL_DUTY = 12.0  # V. A real duty follows the battery, which this leaves out.


def _pick_origin(given: object) -> str:
    return pick("center" if str(given).strip().lower() == "centre" else given, ORIGINS)


class Code(Section):
    """How the team's program is run."""

    real_robot: bool = False
    """Whether `isReal()` is true for the code, so that it skips its own simulation."""
    asserts: bool = False
    """Whether Python's `assert` statements run in the robot's code. `robotpy deploy` turns them
    off."""
    origin: Annotated[OriginName | None, BeforeValidator(_pick_origin)] = None
    """The code's [field origin](seasons.md#the-origin). Default: that of its WPILib."""
    field: str | None = None
    """The [field](fields.md) that the robot plays on without `--field`: a name, or a path from this
    file. Default: that of the code's season."""
    duty_feedforward: list[MotorDevice] = Field(default=[], max_length=63)
    """The SPARKs whose `kV` or `velocityFF` is in [duty cycle](devices.md#rev), not volts."""
    spark: list[Spark] = Field(default=[], max_length=256)
    """The SPARKs' settings, as `[[code.spark]]` tables, for a program that connects over
    [halsim_ws](java-and-cpp.md)."""
    absolute_encoder: list[AbsoluteEncoder] = Field(default=[], max_length=34)
    """The absolute encoders' settings, as `[[code.absolute_encoder]]` tables, for a program that
    connects over halsim_ws."""
    talon: list[Talon] = Field(default=[], max_length=64)
    """The Talons' settings, as `[[code.talon]]` tables, for code whose gains are saved only on its
    devices."""

    def saved_on(self, device: DeviceName) -> SavedSettings:
        """Later tables add to earlier ones."""
        saved: dict[str, Any] = {}
        for table in self.talon:
            if device in table.devices:
                saved |= table.model_dump(exclude={"devices"}, exclude_unset=True)
        return parse(SavedSettings, saved)

    def _named(self) -> Iterator[tuple[str, DeviceName, tuple[str, ...]]]:
        """Each device that a table names, with its key and the kinds that it may be."""
        yield from (("code.duty_feedforward", each, SPARKS) for each in self.duty_feedforward)
        for number, spark in enumerate(self.spark, 1):
            yield from ((f"code.spark[{number}].devices", each, SPARKS) for each in spark.devices)
            if spark.follows is not None:
                yield f"code.spark[{number}].follows", spark.follows, SPARKS
        for number, talon in enumerate(self.talon, 1):
            key = f"code.talon[{number}].devices"
            yield from ((key, each, ("talonfx",)) for each in talon.devices)
        for number, encoder in enumerate(self.absolute_encoder, 1):
            key = f"code.absolute_encoder[{number}].devices"
            yield from ((key, each, ("dio", "analog")) for each in encoder.devices)

    def attach(self, harness: Harness) -> None:
        """Puts these settings with their devices, where a link can find them."""
        for key, device, kinds in self._named():
            if device.kind not in kinds:
                cure = f"Use {' or '.join(kinds)}."
                raise Problem("device.wrong-kind", f"{device} doesn't belong here.", cure, key)
            if str(device) not in harness.keys:
                cure = "Correct it, or add it to the drive or a mechanism."
                raise Problem("device.unknown", f"Nothing in the model has {device}.", cure, key)
        for port in harness.ports:
            device, settings = port.device, port.spec.settings
            if device.kind in SPARKS:
                tables = [table for table in self.spark if device in table.devices]
                settings["code"] = {"parameters": spark_parameters(tables)}
            if device in self.duty_feedforward and isinstance(port, OnboardPort):
                port.volts_per_kv = FULL_DUTY
            if saved := self.saved_on(device):
                settings["saved"] = saved
            for encoder in self.absolute_encoder:
                if device in encoder.devices:
                    given = encoder.model_dump(exclude={"devices"}, exclude_unset=True)
                    settings["code"] = parse(CodeKeys, {**settings.get("code", {}), **given})
            key = harness.keys[port.spec.name]
            if key.startswith("drive.") and ".steer." not in key:
                settings["wheel"] = True
