"""The balls' loops in vector instructions, and the grid that is mended between steps."""

import re

import llvmlite.binding as llvm
import numpy as np
import pytest

from frcsim_py import World
from frcsim_py.physics import compiler, machine_code, stages, step, tables
from frcsim_py.physics.balls import grid
from frcsim_py.physics.processor import target_machine
from frcsim_py.physics.scene import HEALTHY, Scene
from frcsim_py.workflows import benchmarks

# An instruction on several floats, on x86 or on ARM.
PACKED = re.compile(r"\bv?(add|mul|sqrt)pd\b|\bf(add|mul|sqrt)(\.2d|\s+v\d+\.2d)")
BALL_STAGES = [
    step.find_touches,
    step.prepare_balls,
    step.sweep_balls,
    step.move_balls,
    step.bounce_balls,
]


@pytest.mark.parametrize("stage", BALL_STAGES)
def test_every_loop_over_lanes_becomes_vector_instructions(stage):
    machine = target_machine()
    module = compiler.optimised([stage], [stage], float, machine)
    assert "llvm.loop.vectorize.enable" not in str(module)  # LLVM drops the requests that it met.
    assembly = machine.emit_assembly(module)
    assert len(PACKED.findall(assembly)) >= 10
    assert not re.search(r"vmaskmovpd\s+%ymm\d+, %ymm", assembly)  # a slow store under a mask


@pytest.mark.slow
def test_the_oldest_processor_gives_the_same_bits():
    """With SSE2 alone a vector has two floats, and there is no fused multiply-add to avoid."""
    scenes = [benchmarks.full_field() for _ in range(2)]
    for scene in scenes:
        benchmarks.measure(scene, 1.5)
    oldest = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    (parts,) = stages.share_out(step.take_steps, Scene, 1)
    code = oldest.emit_object(compiler.optimised(parts, parts, float, oldest))
    take_steps = machine_code.link([code], step.take_steps)
    assert take_steps(tables.address_of(scenes[0].world.store.scene), 200) == HEALTHY
    scenes[1].world.step(200)
    assert scenes[0].world.state_hash == scenes[1].world.state_hash


def test_the_mended_grid_is_what_a_fresh_sort_gives():
    """Balls are thrown, parked and placed, between two rows that sleep and so hold the grid still."""
    draws = np.random.default_rng(3)
    world = World()
    world.add_floor()
    outer = [(x, 0.2 * n - 3, 0.075) for x in (-3, 3) for n in range(31)]
    inner = [(0.2 * (n % 7) - 0.6, 0.2 * (n // 7) - 0.6, 0.075) for n in range(45)]
    balls = world.add_balls(inner + outer, radius=0.075, mass=0.2)
    scene, mended = world.store.scene, 0
    world.step(60)
    for _ in range(60):
        index = int(draws.integers(45))
        if draws.random() < 0.3:
            balls.park(index)
        else:
            balls.place(index, (*draws.uniform(-0.5, 0.5, 2), 0.3), (*draws.uniform(-1, 1, 2), 0))
        kind = scene.ball_kinds[0]
        world.step(int(draws.integers(0, 9)))
        before, places = (kind.grid_x, kind.grid_y), balls.positions
        world.step()
        is_quiet = scene.changed_balls.length <= grid.MOST_MENDED * len(balls)
        mended += is_quiet and before == (kind.grid_x, kind.grid_y)
        cells = np.array(
            [grid.column_at(kind, x) * kind.rows + grid.row_at(kind, y) for x, y, _ in places]
        )
        cells[balls.parked] = kind.columns * kind.rows
        order = np.lexsort((-np.arange(len(cells)), cells))
        assert np.array_equal(scene.spots.column("ball"), order)
        assert np.array_equal(scene.spots.column("position"), places[order])
        starts = np.searchsorted(cells[order], np.arange(scene.cells.length))
        assert np.array_equal(scene.cells.data[: len(starts)], starts)
    assert mended > 30
