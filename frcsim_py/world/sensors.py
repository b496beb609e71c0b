"""Adding sensors to a world, and the signals that carry their readings to a robot's code."""

import math
from typing import NamedTuple

from frcsim_py.physics import elementary, encoders, sampling, sensor
from frcsim_py.physics.euler import to_euler
from frcsim_py.physics.noise import MODULUS
from frcsim_py.physics.scene import Scene
from frcsim_py.world import checks, parts
from frcsim_py.world.arithmetic import total
from frcsim_py.world.laws import LONGEST_FILTER
from frcsim_py.world.store import Part, Store, recorded

FINEST_COUNT = 2.0**-24  # rad: what a speed filter counts in, if its encoder is exact
MOST_REMEMBERED = 2**14  # ticks, so that a very short step can't make a ring huge


def _ticks(scene: Scene, seconds: float) -> int:
    return max(1, round(seconds / scene.step * encoders.ticks_per_step(scene)))


def add_ring(scene: Scene, seconds: float) -> tuple[int, int]:
    """Room in `Scene.counts` for one value a tick: where it starts, and its length less one."""
    needed = min(_ticks(scene, seconds), MOST_REMEMBERED - 1)
    length = 1 << max(needed, 4 * encoders.ticks_per_step(scene)).bit_length()
    first = scene.counts.length
    scene.counts.reserve(first + length)
    scene.counts.length += length
    return first, length - 1


class Source(NamedTuple):
    """Where a signal's value comes from, as `physics.sensor.Signal` has it."""

    source: int
    row: int
    axis: int = 0


class Sensor(Part):
    __slots__ = ()

    def _add_noise(self, table: str, deviation: float, seed: int) -> None:
        noise = self.store.scene.noises[self.row(table).noise]
        noise.deviation = math.hypot(noise.deviation, deviation)
        noise.state = 1 + seed % (MODULUS - 1)


class Encoder(Sensor):
    """It is exact until `measure_with` says otherwise."""

    __slots__ = ()

    def sources(self) -> dict[str, Source]:
        index = self.indices["encoders"]
        return {"angle": Source(sensor.ANGLE, index), "speed": Source(sensor.SPEED, index)}

    def start(self) -> None:
        """It counts from where it is, as if it had always stood there."""
        scene, row = self.store.scene, self.row("encoders")
        row.origin = row.true_angle = encoders.true_angle(scene, row)
        row.total = 0.0
        scene.counts.column("value")[row.first_count :][: row.ring_mask + 1] = 0.0

    def measure_with(
        self, count: float, period: float, window: float, depth: int, time_constant: float = 0.0
    ) -> None:
        """`count` is in radians and the times in seconds. A count or depth of 0 is exact."""
        scene, row = self.store.scene, self.row("encoders")
        ticks = encoders.ticks_per_step(scene)
        room = row.ring_mask - ticks
        apart, across = (min(_ticks(scene, each), room // 2) for each in (period, window))
        depth = min(max(depth, 0), (room - across) // apart)
        smoothing = 0.0
        if time_constant > 0:
            depth, smoothing = 1, -elementary.expm1(-apart * scene.step / ticks / time_constant)
        count = max(count, FINEST_COUNT) if count > 0 or depth else 0.0
        before = (row.count, row.period, row.window, row.depth, row.smoothing)
        if (count, apart, across, depth, smoothing) == before:
            return
        keeps_its_counts = count == row.count and row.depth > 0
        row.count, row.period, row.window, row.depth = count, apart, across, depth
        row.smoothing = smoothing
        if keeps_its_counts:
            latest = scene.steps_taken * ticks // apart * apart
            ends = range(latest, latest - depth * apart, -apart)
            row.total = total(encoders.counted_in_window(scene, row, end) for end in ends)
        else:
            self.start()

    def freeze(self) -> None:
        """It stops following its shaft. The angle that it has reached moves into its offset."""
        row = self.row("encoders")
        angle = encoders.true_angle(self.store.scene, row)
        row.offset, row.origin = row.offset + angle, row.origin - angle
        row.ratio = row.coupled_ratio = row.true_angle = 0.0

    def add_noise(self, share: float, seed: int) -> None:
        """Each measurement of its speed is off by this share, as a standard deviation."""
        self._add_noise("encoders", share, seed)


class Gyro(Sensor):
    __slots__ = ()

    drift: parts.Field[float] = parts.Field("gyros", "drift", checks.number)

    def sources(self) -> dict[str, Source]:
        index = self.indices["gyros"]
        vectors = {
            "turned": sensor.TURNED,
            "rate": sensor.RATE,
            "acceleration": sensor.ACCELERATION,
        }
        return {
            name: Source(sensor.EULER_ANGLE, index, axis)
            for axis, name in enumerate(("roll", "pitch", "yaw"))
        } | {
            f"{name}_{letter}": Source(source, index, axis)
            for name, source in vectors.items()
            for axis, letter in enumerate("xyz")
        }

    def start(self) -> None:
        row = self.row("gyros")
        body = self.store.placed(row.body)
        row.heading, row.velocity = to_euler(body.orientation)[2], body.velocity
        sampling.sample_gyro(self.store.scene, row)

    def ignore_move(self) -> None:
        """Its body has been moved by hand. Carry on from there, as if it had not turned."""
        row = self.row("gyros")
        body = self.store.scene.bodies[row.body]
        row.heading, row.velocity = to_euler(body.orientation)[2], body.velocity

    def add_noise(self, yaw: float, seed: int) -> None:
        """Each measurement of its yaw is off by this many radians, as a standard deviation."""
        self._add_noise("gyros", yaw, seed)


class Signal:
    """It gives the present value after every step, until `report` says otherwise.

    Only a robot's wiring reads signals and switches, so a saved world has neither.
    """

    def __init__(self, store: Store, source: Source) -> None:
        self.scene = scene = store.scene
        self.index = scene.signals.append(
            source=source.source,
            index=source.row,
            axis=source.axis,
            averages=source.source == sensor.ACCELERATION,  # so that no jolt falls between reports
        )
        self.row, self._timing = scene.signals[self.index], (-1.0, -1.0)
        self.report(0.0, 0.0)
        store.unstarted.append(self._start)

    def _start(self) -> None:
        self.row.reported = self.row.reading = sampling.present_value(self.scene, self.row)
        self._fill_delay()

    def _fill_delay(self) -> None:
        self.scene.delayed.data[self.row.first_delayed :][: self.row.delay] = self.row.reported

    def report(self, period: float, delay: float) -> None:
        """Send a report every `period` seconds, which arrives `delay` seconds later.

        A real device's reports are not in step with the code's loop, so they are half a period
        old on average. These arrive halfway through each period, which gives them that age.
        """
        if (period, delay) == self._timing:
            return
        scene, row, self._timing = self.scene, self.row, (period, delay)
        ticks = encoders.ticks_per_step(scene)
        row.period = max(ticks, _ticks(scene, period))
        steps = round(delay / scene.step)
        following = scene.steps_taken * ticks + 1
        row.due = following + (row.period // 2 - steps * ticks - following) % row.period
        if steps != row.delay:
            row.delay, row.first_delayed = steps, scene.delayed.length
            scene.delayed.reserve(row.first_delayed + steps)
            scene.delayed.length += steps
            self._fill_delay()


def add_joint_switch(link: parts.Link, at: float, width: float, pressed_level: bool) -> Source:
    """A switch that the joint presses at `at`: once in each turn, if it has no limits."""
    row = link.store.scene.switches.append(
        joint=link.indices["joints"],
        at=at,
        width=width,
        wraps=math.isinf(link.row("joints").high),
        pressed_level=pressed_level,
    )
    return Source(sensor.LEVEL, row)


class SensorBuilder:
    store: Store

    @recorded
    def add_encoder(
        self,
        link: Part,
        ratio: float = 1.0,
        offset: float = 0.0,
        coupled_link: Part | None = None,
        coupling: float = 0.0,
    ) -> Encoder:
        """It reads offset + ratio × the link's coordinate + coupling × the coupled link's."""
        scene, joint = self.store.scene, self.store.index_of(link, "joints")
        name = f"{link.name}.encoder"
        fields = {
            "joint": joint,
            "ratio": checks.number(ratio, f"{name}.ratio"),
            "offset": checks.number(offset, f"{name}.offset"),
            "coupled_joint": self.store.index_of(coupled_link or link, "joints"),
            "coupled_ratio": checks.number(coupling, f"{name}.coupling"),
        }
        first, mask = add_ring(scene, LONGEST_FILTER)
        row = scene.encoders.append(
            noise=scene.noises.append(), first_count=first, ring_mask=mask, **fields
        )
        encoder = Encoder(self.store, name, encoders=row)
        self.store.unstarted.append(encoder.start)
        return encoder

    @recorded
    def add_gyro(self, body: Part, upside_down: bool = False) -> Gyro:
        """It lies along the body's axes, and its yaw starts at 0."""
        scene, index = self.store.scene, self.store.index_of(body, "bodies")
        sign = -1.0 if upside_down else 1.0
        row = scene.gyros.append(body=index, sign=sign, noise=scene.noises.append())
        gyro = Gyro(self.store, f"{body.name}.gyro", gyros=row)
        self.store.unstarted.append(gyro.start)
        return gyro
