"""A grid over the floor, by which a ball finds its neighbours without looking at all the rest.

`scene.spots` lists the balls by cell, and within a cell from the last ball to the first. So the
cells of one column hold one run of it, and `scene.cells[n]` is where cell n's spots begin. Parked
balls are in one more cell, after all the others.
"""

import math

from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import lanes
from frcsim_py.physics.scene import Ball, BallKind, Scene

CELL = 2.5  # radii across, unless the balls are spread too widely for the table of cells
MOST_MENDED = 0.5  # of the balls
FAR = 1e9  # m


@kernel
def _cell_of(offset: float, kind: BallKind, count: int) -> int:
    return int(min(max(0.0, offset * kind.cells_per_metre), count - 1.0))


@kernel
def column_at(kind: BallKind, x: float) -> int:
    return _cell_of(x - kind.grid_x, kind, kind.columns)


@kernel
def row_at(kind: BallKind, y: float) -> int:
    return _cell_of(y - kind.grid_y, kind, kind.rows)


@kernel
def spots_in(scene: Scene, kind: BallKind, column: int, low_row: int, high_row: int) -> range:
    first = column * kind.rows
    return range(scene.cells[first + low_row], scene.cells[first + high_row + 1])


@kernel
def _fit_grid(scene: Scene, kind: BallKind) -> bool:
    """Lay the grid over the balls in play. Returns whether its cells are where they were."""
    before = kind.grid_x, kind.grid_y, kind.cells_per_metre, kind.columns, kind.rows
    low_x = low_y = FAR
    high_x = high_y = -FAR
    for index in range(scene.balls.length):
        if not scene.balls[index].parked:
            x, y, _ = scene.balls[index].position
            low_x, low_y = min(low_x, x), min(low_y, y)
            high_x, high_y = max(high_x, x), max(high_y, y)
    length, width = min(max(high_x - low_x, 0.0), FAR), min(max(high_y - low_y, 0.0), FAR)
    size, room = CELL * kind.radius, scene.cells.capacity
    while (math.floor(length / size) + 1.0) * (math.floor(width / size) + 1.0) >= room:
        size *= 1.25
    kind.grid_x, kind.grid_y, kind.cells_per_metre = low_x, low_y, 1.0 / size
    kind.columns, kind.rows = int(length / size) + 1, int(width / size) + 1
    return before == (kind.grid_x, kind.grid_y, kind.cells_per_metre, kind.columns, kind.rows)


@kernel
def _cell_for(kind: BallKind, ball: Ball) -> int:
    cell = column_at(kind, ball.position[0]) * kind.rows + row_at(kind, ball.position[1])
    return kind.columns * kind.rows if ball.parked else cell


@kernel
def _put(scene: Scene, index: int, slot: int) -> None:
    ball, spot = scene.balls[index], scene.spots[slot]
    ball.spot, spot.ball, spot.position, spot.travel = slot, index, ball.position, ball.travel


@kernel
def _sort_afresh(scene: Scene, kind: BallKind) -> None:
    """A counting sort."""
    cells, total = scene.cells, 0
    cells.length, scene.spots.length = kind.columns * kind.rows + 1, scene.balls.length
    for cell in range(cells.length):
        cells[cell] = 0
    for index in range(scene.balls.length):
        scene.balls[index].cell = _cell_for(kind, scene.balls[index])
        cells[scene.balls[index].cell] += 1
    for cell in range(cells.length):
        total += cells[cell]
        cells[cell] = total
    for index in range(scene.balls.length):
        cells[scene.balls[index].cell] -= 1
        _put(scene, index, cells[scene.balls[index].cell])


@kernel
def _move_to_cell(scene: Scene, index: int, cell: int) -> None:
    """Slide one ball along the sorted list, as an insertion sort does."""
    ball = scene.balls[index]
    way = 1 if cell > ball.cell else -1
    for passed in lanes(min(cell, ball.cell) + 1, max(cell, ball.cell) + 1):
        scene.cells[passed] -= way
    ball.cell = cell
    while 0 <= ball.spot + way < scene.spots.length:
        other = scene.spots[ball.spot + way].ball
        if ((scene.balls[other].cell, -other) < (cell, -index)) != (way > 0):
            break
        _put(scene, other, ball.spot)
        ball.spot += way


@kernel
def update_grid(scene: Scene, kind: BallKind) -> None:
    """While most balls sleep, the last step's list is quicker to mend than to make again."""
    if scene.changed_balls.length == 0 and scene.cells.length > 0:
        return
    is_busy = scene.changed_balls.length > MOST_MENDED * scene.balls.length
    if not _fit_grid(scene, kind) or scene.cells.length == 0 or is_busy:
        _sort_afresh(scene, kind)
        return
    for slot in range(scene.changed_balls.length):
        index = scene.changed_balls[slot]
        ball = scene.balls[index]
        cell = _cell_for(kind, ball)
        if cell != ball.cell:
            _move_to_cell(scene, index, cell)
        _put(scene, index, ball.spot)
