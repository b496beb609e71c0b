"""Telling a Java team's code that it is on a real robot, so that it skips its own simulation."""

from frcsim_bridge.java import classes, hooks
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import NAME, ORIGINAL, PROGRAM, THIS, assign, simple_name
from frcsim_bridge.java.wpilib2026 import Wpilib2026

# Besides the team's own classes, these ask whether it is a simulation on the team's behalf.
FRAMEWORKS = ("IterativeRobotBase", "TimedRobot", "OpModeRobot", "LoggedRobot", "CommandScheduler")
LIBRARIES = ("swervelib.", "yams.")


def is_told_real(caller: str) -> bool:
    """Vendors' libraries and the rest of WPILib hear the truth, since they need to."""
    is_framework = simple_name(caller) in FRAMEWORKS or caller.startswith(LIBRARIES)
    return is_framework or caller in classes.teams


def pretend_to_be_real(season: Wpilib2026) -> None:
    runtime = wpilib("RuntimeType")[season.REAL_RUNTIME]
    answers = {"isReal": True, "isSimulation": False, "getRuntimeType": runtime}

    def answer(method: str, caller: str) -> object:
        return answers[method] if is_told_real(caller) else ORIGINAL

    for owner in (named("RobotBase"), "com.ctre.phoenix6.Utils"):
        hooks.read(owner, "|".join(answers), answer, NAME, PROGRAM.caller())
    # On a robot AdvantageKit logs to a USB drive, whose path would be outside the project's copy.
    writer = "org.littletonrobotics.junction.wpilog.WPILOGWriter"
    hooks.ask(writer, "<init>", lambda: assign(THIS, folder="logs"))
