from frcsim_py import HullConfinement
from frcsim_py.workflows import benchmarks
from scenes import TETRAHEDRON


def test_holding_a_confined_body_leaves_a_robot_alone():
    """A confinement reuses the table of constraints, which begins with the robot's stops."""
    states = []
    for confinement in (None, HullConfinement((-9, -9, 5), (-7, -7, 7), TETRAHEDRON)):
        scene = benchmarks.one_robot()
        scene.world.add_body(1, (1, 2, 3), (-8, -8, 5.1), confinement=confinement)
        benchmarks.measure(scene, 0.2)
        states.append(scene.world.store.scene.freedoms.column("change")[6:20].tolist())
    assert states[0] == states[1]
