"""A camera on a robot: when it takes its pictures, and when the robot gets their results."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from frcsim_bridge import wire
from frcsim_py.field.field import Field
from frcsim_py.physics import tables
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.cameras import megatag
from frcsim_py.robot.cameras.coprocessor import Result
from frcsim_py.robot.cameras.lens import Lens, Placement, chain, inverse
from frcsim_py.robot.cameras.limelight import Limelight
from frcsim_py.robot.cameras.photonvision import PhotonVision
from frcsim_py.robot.cameras.picture import compiled_picture, placement_of
from frcsim_py.robot.cameras.section import Camera
from frcsim_py.robot.handling.driven import find_base
from frcsim_py.world.geometry import from_euler

COPROCESSORS = {"limelight": Limelight, "photonvision": PhotonVision}
MOST_ON_THE_WAY = 300  # over a second's worth; in a replay nobody collects them


class MountedCamera:
    def __init__(self, settings: Camera, assembly: Assembly, robot: Placement, key: str) -> None:
        """`robot` is the robot's own placement, now that it has just been built."""
        self.name, self.settings = settings.name, settings
        self._store = assembly.world.store
        base = find_base(assembly, settings.mount, f"{key}.mount")
        self.lens = lens = tables.create(Lens)
        for name in ("bodies", "shapes", "faces"):
            tables.share(lens, name, getattr(self._store.scene, name))
        lens.body = base.body.indices["bodies"]
        lens.chassis = assembly.chassis.body.indices["bodies"]
        lens.offset, lens.turn = base.locate(settings.position), from_euler(*settings.rotation)
        lens.width, lens.height = settings.resolution
        lens.focal_length, lens.noise = settings.focal_length, settings.noise
        lens.range, lens.smallest_tag = settings.range, settings.smallest_tag
        lens.least_facing = max(0.0, math.cos(settings.viewing_angle))
        lens.believed_position, lens.believed_orientation = chain(inverse(robot), self.placement())
        lens.numbers.reserve(megatag.FIDUCIALS)
        self.coprocessor = COPROCESSORS[settings.type](settings.name, lens)
        self._chance = np.random.default_rng(0)
        self._period, self._latency = 1e6 / settings.frame_rate, round(settings.latency * 1e6)
        self._next_picture = 0.0  # µs
        self._sequence = 0
        greeting = self.coprocessor.greeting()
        self._on_the_way: deque[tuple[int, Result]] = deque(maxlen=MOST_ON_THE_WAY)
        self._on_the_way.append((0, lambda _: greeting))

    @property
    def seen(self) -> list[int]:
        """The tags in its latest picture, the largest first."""
        return [self.lens.tags[index].number for index in self.lens.in_view]

    def placement(self) -> Placement:
        """The position and orientation of its lens on the field."""
        self._store.placed(self.lens.body)
        return placement_of(self.lens)

    def look_at(self, field: Field, seed: int, robot: str) -> None:
        """Its noise comes from a generator of its own, so no other chance depends on it."""
        lens = self.lens
        for number, position, orientation in field.tags():
            lens.tags.append(number=number, position=position, orientation=orientation)
        count = lens.tags.length
        for table, each in (lens.in_view, 1), (lens.sightings, 1), (lens.corners, 4):
            table.reserve(each * count)
        lens.chance.reserve(8 * count)
        lens.numbers.reserve(megatag.FIDUCIALS + megatag.PER_FIDUCIAL * count)
        lens.field_center = (field.file.size[0] / 2, field.file.size[1] / 2, 0.0)
        self._chance = np.random.default_rng(list(f"{seed}/{robot}/{self.name}".encode()))

    def shoot(self, time: int, watched: Mapping[str, wire.NamedValue]) -> None:
        """Take a picture if one is due. Call it when the code has run up to this time, in µs."""
        if time < self._next_picture - 1:
            return
        lens, coprocessor = self.lens, self.coprocessor
        coprocessor.listen(watched)
        period = max(self._period, coprocessor.least_period)
        self._next_picture = max(self._next_picture + period, time)
        if not self._store.links_placed:
            self._store.placed(lens.body)
        if coprocessor.is_looking:
            self._chance.standard_normal(out=lens.chance.data)
            count = compiled_picture(lens, 0)
        else:
            count = lens.in_view.length = 0
        self._sequence += 1
        result = coprocessor.process(self._sequence, time, count)
        self._on_the_way.append((time + self._latency, result))

    def deliver(self, time: int) -> list[wire.NamedValue]:
        """The results that have come through by now. Each gives its true age as its latency."""
        values = []
        while self._on_the_way and self._on_the_way[0][0] <= time:
            values += self._on_the_way.popleft()[1](time)
        return values
