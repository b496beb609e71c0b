"""Listing the pairs of balls that may touch.

A processor can't guess which balls are near, and each wrong guess costs more than a test. So these
loops don't branch on a test: they write every result, and count it only if it passed.
"""

from frcsim_py.physics.algebra import dot, subtract
from frcsim_py.physics.balls.grid import column_at, row_at
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import lanes, lowest_bit
from frcsim_py.physics.scene import Ball, BallKind, Scene

SLACK = 1.5e-3  # m: balls this near each other count as touching
WINDOW = 8  # spots are tested this many at a time, so a few past the end are read
USUAL_COLUMNS = 3  # Looking in at least so many makes the loop over them easy to guess.
BATCH = 128  # windows; the table has room for one more ball's after that


@kernel
def _reach(kind: BallKind, ball: Ball) -> float:
    """A pair belongs to its faster ball, which looks far enough for both."""
    return 2.0 * (kind.radius + ball.travel) + SLACK


@kernel
def _list_windows(scene: Scene, kind: BallKind, index: int, count: int) -> int:
    """Add the spots of the cells around a ball to `count` windows. Returns the new count."""
    (x, y, _), reach = scene.balls[index].position, _reach(kind, scene.balls[index])
    low_row, high_row = row_at(kind, y - reach), row_at(kind, y + reach)
    low, high = column_at(kind, x - reach), column_at(kind, x + reach)
    for column in range(low, max(high + 1, low + USUAL_COLUMNS)):
        first = min(column, high) * kind.rows
        start, end = scene.cells[first + low_row], scene.cells[first + high_row + 1]
        left = (end - start) * (column <= high)
        while True:
            window = scene.windows[count]
            window.ball, window.first_spot, window.near = index, start, (1 << min(left, WINDOW)) - 1
            count += left > 0
            start, left = start + WINDOW, left - WINDOW
            if left <= 0:
                break
    return count


@kernel
def _keep_near(scene: Scene, kind: BallKind, count: int) -> int:
    """Clear the bits of the spots that are out of reach, and drop the windows that have none."""
    kept = 0
    for slot in range(count):
        index, first, near = scene.windows[slot].ball, scene.windows[slot].first_spot, 0
        ball = scene.balls[index]
        reach = _reach(kind, ball)
        for offset in lanes(0, WINDOW):
            spot = scene.spots[first + offset]
            apart = subtract(ball.position, spot.position)
            is_near = (dot(apart, apart) <= reach * reach) & (ball.travel >= spot.travel)
            near |= (is_near & (spot.ball != index)) << offset
        near &= scene.windows[slot].near
        window = scene.near_windows[kept]
        window.ball, window.first_spot, window.near = index, first, near
        kept += near != 0
    return kept


@kernel
def list_pairs(scene: Scene, kind: BallKind, done: int) -> int:
    """List those of some more active balls, from slot `done`. Returns the next slot.

    Centres d apart touch only if d − D ≤ the distance that they close, with D = 2r + SLACK.
    That needs (d² − D²)/2 ≤ d × that distance, which takes no square root.
    """
    count = kept = slot = 0
    while done < scene.active_balls.length and count < BATCH:
        count = _list_windows(scene, kind, scene.active_balls[done], count)
        done += 1
    count = _keep_near(scene, kind, count)
    touching = 2.0 * kind.radius + SLACK + 1e-9
    while slot < count:
        window = scene.near_windows[slot]
        index = window.ball
        other_index = scene.spots[window.first_spot + lowest_bit(window.near)].ball
        window.near &= window.near - 1  # This clears that bit.
        slot += window.near == 0
        ball, other = scene.balls[index], scene.balls[other_index]
        apart = subtract(ball.position, other.position)
        closing = dot(subtract(other.velocity, ball.velocity), apart) * scene.step
        scene.pairs[kept].ball, scene.pairs[kept].other = index, other_index
        kept += dot(apart, apart) - touching * touching <= 2.0 * max(closing, 0.0)
    scene.pairs.length = kept
    return done
