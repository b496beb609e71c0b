"""Walking the chain from the intake to the goal. A robot that never tried gets no findings."""

import math
from collections.abc import Iterator, Sequence

from frcsim_py.field.shots import Shot
from frcsim_py.robot.handling.activity import LauncherActivity
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.aiming import describe_misses, explain_misses
from frcsim_py.session.explanation.collecting import explain_intake
from frcsim_py.session.explanation.feeding import explain_launcher, explain_no_launcher
from frcsim_py.session.explanation.finding import Finding, count_of
from frcsim_py.session.explanation.placing import explain_grippers, explain_no_gripper
from frcsim_py.session.explanation.targets import explain_target
from frcsim_py.session.placements import Placement, placements
from frcsim_py.session.player import Player

AT_THE_GOAL = math.radians(20)  # a piece that is launched further off than this may be a pass
FEWEST_MISSES = 4  # that are worth explaining when some shots scored
LOST = 0.5  # m between the code's pose and the truth


def _missed(shots: Sequence[Shot]) -> list[Shot]:
    """The misses worth explaining. A shot that is still in the air counts if it is sure to miss."""
    missed = [
        shot
        for shot in shots
        if shot.target and not shot.entered and (shot.is_over or shot.fault != "blocked")
    ]
    if not (hits := sum(shot.entered in ("scored", "inactive") for shot in shots)):
        return missed
    aimed = [shot for shot in missed if shot.descent and abs(shot.descent.turn) < AT_THE_GOAL]
    return aimed if len(aimed) >= max(FEWEST_MISSES, hits + 1) else []


def _explain_shots(
    player: Player, activity: LauncherActivity, shots: Sequence[Shot]
) -> Iterator[Finding]:
    robot, launcher = player.robot, activity.launcher
    results = [shot.entered for shot in shots]
    if "scored" not in results and (count := results.count("inactive")):
        cause = f"{count_of(count, 'shot')} went in while the goal wasn't counting."
        yield Finding(
            "shots.inactive", launcher.key, cause, "The model is right: shoot in its turn."
        )
    if "scored" not in results and (count := results.count("wrong goal")):
        cause = f"{count_of(count, 'shot')} went into the other alliance's goal."
        yield Finding("shots.wrong-goal", "--alliance", cause, "Check the alliance and the start.")
    if not (missed := _missed(shots)):
        return
    if (error := (player.program.odometry or {}).get("error", 0.0)) > LOST:
        cause = f"The code's pose ended {error:.1f} m from the truth, so it may have aimed wrongly."
        advice = "Start the robot where the code expects it, or give the model its cameras."
        yield Finding("shots.pose", "--start", cause, advice)
    mounts = [item.name for item in robot.model.mounts_of(launcher.settings.mount)]
    mounts = [name for name in mounts if name in robot.activity.joints]
    if stuck := list(filter(None, (explain_target(robot, name, True) for name in mounts))):
        yield from stuck  # a cure for the aim would only undo the cure for this
        code, cause = describe_misses(robot, missed, len(shots))
        yield Finding(code, stuck[0].key, cause, "Mend what aims them first.")
    else:
        yield explain_misses(robot, activity, missed, len(shots))


def _explain_intakes(robot: Robot) -> Iterator[Finding]:
    for number, activity in enumerate(robot.activity.intakes, 1):
        if found := explain_intake(robot, activity, f"intake[{number}]"):
            yield found


def explain(
    player: Player, shots: Sequence[Shot], placed: Sequence[Placement] | None = None
) -> list[Finding]:
    """The broken links, in the order that a piece meets them. `shots` are the robot's."""
    robot, found = player.robot, list[Finding]()
    if robot.game is None or not robot.game.goals:
        return found
    # A robot with no launcher scores by ejecting.
    if not robot.launchers and robot.game.tallies[robot.alliance].pieces and robot.hopper.ejected:
        return found
    if not robot.hopper.collected:
        found += _explain_intakes(robot)
    has_scored = any(shot.entered == "scored" for shot in shots)
    if robot.grippers and not has_scored:
        placed = placements(robot.game, robot) if placed is None else placed
        lost = (player.program.odometry or {}).get("error", 0.0)
        found += explain_grippers(robot.game, robot, placed, lost)
    if not (robot.launchers or robot.grippers):
        explain_lack = (
            explain_no_gripper if robot.game.field.file.is_placed else explain_no_launcher
        )
        found += filter(None, [explain_lack(robot)])
    for activity in robot.activity.launchers:
        if own := [shot for shot in shots if shot.launch.launcher == activity.launcher.number]:
            found += _explain_shots(player, activity, own)
        elif not has_scored:
            found += explain_launcher(robot, activity)
    return list({str(finding): finding for finding in found}.values())
