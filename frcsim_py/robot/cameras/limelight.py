"""A Limelight's topics, as LimelightHelpers reads and writes them."""

import math
import struct
from collections.abc import Mapping

from frcsim_bridge import wire
from frcsim_py.field.origin import Origin
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.cameras import megatag
from frcsim_py.robot.cameras.coprocessor import Coprocessor, Result
from frcsim_py.robot.cameras.lens import Lens
from frcsim_py.world.geometry import from_euler, to_euler

FIELD_POSES = (
    *("botpose_wpiblue", "botpose_wpired", "botpose"),
    *("botpose_orb_wpiblue", "botpose_orb_wpired", "botpose_orb"),
)
TARGET_POSES = (
    *("targetpose_cameraspace", "targetpose_robotspace"),
    *("camerapose_targetspace", "botpose_targetspace"),
)
AIM_NUMBERS = {"tv": 0, "tl": 2, "cl": 3, "tx": 4, "ty": 5, "txnc": 6, "tync": 7, "ta": 8, "tid": 9}
OWN_IMU_MODES = (2, 3)  # in the others it takes, or leans on, the heading that the code sends
DOUBLE = struct.Struct("<d")


def _bytes_at(start: int, count: int | None = None) -> slice:
    """The bytes of `count` numbers in `Lens.numbers`, or with no count, of all the rest."""
    return slice(DOUBLE.size * start, count and DOUBLE.size * (start + count))


SUMMARY = _bytes_at(megatag.SUMMARY)
LATENCIES = _bytes_at(megatag.AIM + AIM_NUMBERS["tl"], 1), _bytes_at(megatag.SUMMARY, 1)


def told_mounting(numbers: list[float]) -> tuple[Vector, Vector] | None:
    """Position and Euler angles from `camerapose_robotspace_set`, which counts right and up."""
    if len(numbers) != 6 or not any(numbers) or not math.isfinite(sum(numbers)):
        return None
    ahead, right, up, roll, pitch, yaw = numbers
    return (ahead, -right, up), (math.radians(roll), math.radians(-pitch), math.radians(yaw))


class Limelight(Coprocessor):
    REQUESTS = (
        "robot_orientation_set",
        "camerapose_robotspace_set",
        "fiducial_id_filters_set",
        "imumode_set",
        "priorityid",
        "pipeline",
    )

    def __init__(self, name: str, lens: Lens) -> None:
        super().__init__(f"/{name}", lens)
        self.told: tuple[Vector, Vector] | None = None  # its mounting, by the code
        lens.priority = -1.0
        lens.gyro_offset = -to_euler(lens.bodies[lens.chassis].orientation)[2]  # 0 at boot
        self._pipeline, self._was_empty, self._before = 0.0, False, b""
        self._numbers = self._spans({key: (megatag.AIM + at, 1) for key, at in AIM_NUMBERS.items()})
        self._field_poses = self._spans(
            {key: (megatag.FIELD_POSES + 6 * index, 6) for index, key in enumerate(FIELD_POSES)}
        )
        self._arrays = self._spans(
            {key: (megatag.TARGET_POSES + 6 * index, 6) for index, key in enumerate(TARGET_POSES)}
            | {"t2d": (megatag.AIM, 17), "rawfiducials": (megatag.FIDUCIALS, None)}
        )

    def _spans(self, places: Mapping[str, tuple[int, int | None]]) -> list[tuple[str, slice]]:
        return [(f"{self.table}/{key}", _bytes_at(*place)) for key, place in places.items()]

    def set_origin(self, origin: Origin) -> None:
        """Its own gyro, and the heading until it is told one, are zero in the code's frame."""
        super().set_origin(origin)
        self.lens.gyro_offset += origin.yaw(0.0)
        self.lens.told_heading = (0.0, 0.0, origin.yaw(0.0))

    def _center_poses(self) -> None:
        """From the centre, `botpose` and `botpose_wpiblue` are alike, and red's is their twin."""
        numbers = self.lens.numbers.data
        for start in (megatag.FIELD_POSES, megatag.FIELD_POSES + 18):
            blue, red, middle = numbers[start : start + 18].reshape(3, 6)
            red[:] = middle
            x, y, yaw = self.origin.planar((blue[0], blue[1], math.radians(blue[5])))
            blue[[0, 1, 5]] = x, y, math.degrees(yaw)
            middle[:] = blue

    def obey(self, key: str, numbers: list[float]) -> None:
        lens = self.lens
        match key, numbers:
            case "robot_orientation_set", [yaw, _, pitch, _, roll, _]:
                heading = self.origin.yaw(math.radians(yaw))
                lens.told_heading = (math.radians(roll), math.radians(pitch), heading)
            case "camerapose_robotspace_set", _ if mounting := told_mounting(numbers):
                self.told, lens.believed_position = mounting, mounting[0]
                lens.believed_orientation = from_euler(*mounting[1])
            case "fiducial_id_filters_set", _:
                for tag in lens.tags:
                    tag.ignored = bool(numbers) and tag.number not in numbers
            case "imumode_set", [mode]:
                lens.uses_own_gyro = mode in OWN_IMU_MODES
            case "priorityid", [number]:
                lens.priority = number
            case "pipeline", [number]:
                self._pipeline = float(number)

    def greeting(self) -> list[wire.NamedValue]:
        return [wire.encode_value(f"{self.table}/getpipetype", "string", "pipe_fiducial")]

    def process(self, sequence: int, taken: int, count: int) -> Result:
        lens, state = self.lens, {"hb": sequence, "getpipe": self._pipeline}
        megatag.compiled_megatag(lens, 0)
        if count and self.origin.is_center:
            self._center_poses()
        data = bytearray(lens.numbers.data[: megatag.FIDUCIALS + megatag.PER_FIDUCIAL * count])

        def values(time: int) -> list[wire.NamedValue]:
            data[LATENCIES[0]] = data[LATENCIES[1]] = DOUBLE.pack((time - taken) / 1e3)
            return self._topics(bytes(data), count == 0) + self.changed("double", state)

        return values

    def _topics(self, data: bytes, is_empty: bool) -> list[wire.NamedValue]:
        """The numbers are on the wire as they are in memory, so each topic is a slice."""
        named, before, self._before = wire.NamedValue, self._before, data
        values = [
            named(name, "double", data[at]) for name, at in self._numbers if data[at] != before[at]
        ]
        was_empty, self._was_empty = self._was_empty, is_empty
        if not (was_empty and is_empty):  # else the arrays are all zeros already
            summary = data[SUMMARY]
            values += [
                named(name, "double[]", data[at] + summary) for name, at in self._field_poses
            ]
            values += [named(name, "double[]", data[at]) for name, at in self._arrays]
        return values
