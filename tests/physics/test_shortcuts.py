"""Work that the step skips or shares must change no result."""

from frcsim_py import HullConfinement
from frcsim_py.workflows import benchmarks
from scenes import TETRAHEDRON, busy_world


def test_holding_a_confined_body_leaves_a_robot_alone():
    """A confinement reuses the table of constraints, which begins with the robot's stops."""
    states = []
    for confinement in (None, HullConfinement((-9, -9, 5), (-7, -7, 7), TETRAHEDRON)):
        scene = benchmarks.one_robot()
        scene.world.add_body(1, (1, 2, 3), (-8, -8, 5.1), confinement=confinement)
        benchmarks.measure(scene, 0.2)
        states.append(scene.world.store.scene.freedoms.column("change")[6:20].tolist())
    assert states[0] == states[1]


def test_readings_do_not_depend_on_how_many_steps_a_call_takes():
    worlds = [busy_world() for _ in range(2)]
    for world in worlds:
        signals = world.store.scene.signals
        for index in range(signals.length):  # every mix of a period, a mean and no mean
            signals[index].period, signals[index].averages = (
                (1, 5, 7, 20)[index % 4],
                index % 3 == 0,
            )
    for count in (1, 2, 3, 4, 7, 9):
        worlds[0].step(count)
        for _ in range(count):
            worlds[1].step()
        together, apart = (world.store.scene.signals.data.tolist() for world in worlds)
        assert together == apart
    assert worlds[0].store.scene.signals.column("reading").any()
