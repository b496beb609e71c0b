"""Writes a gripper's table of the model file."""

from collections.abc import Callable

from frcsim_py.workflows.discovery.lines import Lines, degrees, given, number, point
from frcsim_py.workflows.discovery.mechanisms.machine import GripperPlan, Machine

ELEVATOR_FOOT = (0.0, 0.0, 0.4)  # m
FUNNEL_HEIGHT, FUNNEL_DEPTH = 0.85, 0.5  # m


def write_gripper(
    out: Lines,
    machine: Machine,
    plan: GripperPlan,
    size: tuple[float, float],
    fitted: Callable[[str], str],
) -> None:
    """`size` is the chassis's, and `fitted` marks a fit that no run has borne out."""
    out.table("gripper")
    lifts = [part.name for part in machine.parts if part.kind == "elevator"]
    has_arms = any(part.kind == "arm" for part in machine.parts)
    arms = "GUESS: if it rides on an arm, give that arm its true place and mount it there"
    out.key("mount", lifts[-1] if lifts else "chassis", arms * has_arms)
    out.key("position", point(*plan.position), fitted(plan.source))
    angles = [degrees(each, 1) for each in plan.rotation]
    out.key("rotation", angles, fitted(plan.source.partition(":")[0]))
    if plan.axis != "x":
        out.key("axis", plan.axis, "GUESS: a piece lies across it")
    roller = given(mechanism=plan.roller.part.name, radius=number(plan.radius, 3))
    out.key("roller", roller, "GUESS: the radius stands for the gearing too")
    if plan.through:
        out.key("through", True, "INFERRED: it turns one way to take a piece and to let it go")
    out.key("piece", plan.piece)
    zone = given(position=point(0, 0, FUNNEL_HEIGHT), size=point(*size, FUNNEL_DEPTH))
    out.key("zone", zone, "GUESS: it catches what falls on the robot")
    inverted = bool(plan.inverts_sensors)
    for key, tables in (
        ("sensors", [given(device=each, inverted=inverted) for each in plan.sensors]),
        ("gauges", [given(device=each) for each in plan.gauges]),
    ):
        if tables:
            out.key(key, tables, "GUESS: from the names")
