"""Java robots in lockstep, with a real JDK. Their libraries are the stand-ins of tests/java."""

import math
import shutil

import psutil
import pytest
import rev
import tomlkit
from phoenix6.spns.spn_value import SpnValue

from drivers import Page, practice
from java_support import TANK, compile_libraries, scripted_project, write_sources
from support import ROOT, frcsim, reports, run_json, started, wait_for, write_project

pytestmark = pytest.mark.slow

PYTHON_TANK = """
def robotInit(self):
    self.left, self.right = wpilib.PWMVictorSPX(0), wpilib.PWMVictorSPX(1)
    self.encoder, self.gyro = wpilib.Encoder(0, 1), wpilib.ADXRS450_Gyro()
    self.encoder.setDistancePerPulse(3.141592653589793 * 0.1524 / 2048)

def autonomousPeriodic(self):
    forward = min(2 - self.encoder.getDistance(), 0.5) - 0.2 * self.encoder.getRate()
    turn = 0.02 * (self.gyro.getAngle() + 20)
    self.left.set(forward - turn)
    self.right.set(-(forward + turn))
"""
ARM = """
[[mechanism]]
name = "arm"
type = "flywheel"
motors = ["pwm:5"]
motor = "NEO"
inertia = 0.01
encoder = { device = "dio:8", offset = "0.25 turn" }
"""
FLYWHEELS = """
[[mechanism]]
name = "rev"
type = "flywheel"
motors = ["sparkmax:3"]
motor = "NEO"
inertia = 0.0002
[[mechanism]]
name = "ctre"
type = "flywheel"
motors = ["talonfx:4"]
motor = "krakenX60"
inertia = 0.0002
"""
SWERVE = """
format = 1
chassis = { mass = 50, size = [0.88, 0.88, 0.5] }
gyro = { device = "pigeon2:20" }
[drive]
type = "swerve"
motor = "krakenX60"
steer_motor = "krakenX60"
gearing = 6.75
steer_gearing = 12.8
wheel_diameter = 0.1
""" + "".join(
    f'[[drive.module]]\nposition = [{x}, {y}]\ndrive.motors = ["talonfx:{1 + at}"]\nsteer.motors = ["talonfx:{11 + at}"]\nsteer.encoder.device = "cancoder:{21 + at}"\n'
    for at, (x, y) in enumerate([(0.3, 0.3), (0.3, -0.3), (-0.3, 0.3), (-0.3, -0.3)])
)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    return compile_libraries(tmp_path_factory.mktemp("libraries"), "wpilib", "rev", "phoenix")


@pytest.fixture(scope="module")
def project(tmp_path_factory, libraries):
    return scripted_project(tmp_path_factory.mktemp("java") / "Équipe's robot", [libraries])


@pytest.fixture
def play(project, tmp_path, monkeypatch):
    def run(robot, *flags, model=TANK):
        monkeypatch.setenv("ROBOT", robot)
        (tmp_path / "model.toml").write_text(model)
        return run_json(project, "--model", tmp_path / "model.toml", *flags)

    for number in SpnValue:
        monkeypatch.setenv(number.name, str(number.value))
    return run


def place(pose):
    return pose["x"], pose["y"]


def test_a_gradle_project_ends_its_routine_where_its_python_twin_does(libraries, tmp_path, within):
    project = shutil.copytree(ROOT / "tests/gradle_project", tmp_path / "java")
    write_sources(project)
    with (project / "build.gradle").open("a") as script:
        script.write(f'dependencies {{ implementation files("{libraries}") }}')
    java = run_json(project, "--auto", 4, "--auto-name", 'far "é"')
    twin = write_project(tmp_path / "python", PYTHON_TANK, TANK)
    python = run_json(twin, "--auto", 4, "--start", "2,4,0")
    assert math.dist(place(java["pose"]), (2, 4)) > 1.8
    within(
        "Java from its Python twin, m", math.dist(place(java["pose"]), place(python["pose"])), 0.02
    )
    assert math.dist(place(java["pose"]), place(java["odometry"])) < 0.05


def test_threads_sleeps_and_polling_follow_simulated_time_and_repeat(play, project):
    first, second = play("Threads", "--auto", 1.5), play("Threads", "--auto", 1.5)
    assert (first["state_hash"], reports(first)) == (second["state_hash"], reports(second))
    (ticks, naps, date, elapsed), (distance, _, deployed) = reports(first)
    assert (ticks, naps) == ([7000, 14000, 21000], [11000, 22000, 33000])
    assert (date, deployed) == (1_773_489_600_000, 7) and 33000 <= elapsed <= 35000
    assert 0.5 <= distance < 0.52
    assert not (project / "written.txt").exists()
    assert next(project.glob(".frcsim/runs/*/written.txt")).read_text() == "by the robot"


def test_an_exception_shows_its_java_stack_and_none_of_ours(project, monkeypatch):
    monkeypatch.setenv("ROBOT", "Faulty")
    result = frcsim("run", project, "--auto", 1, "--field", "empty")
    assert result.returncode == 1 and "IndexOutOfBoundsException" in result.stderr
    assert "\tat frc.robot.Faulty.autonomousPeriodic(Faulty.java:" in result.stderr
    assert "\tat frcsim" not in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("is_killed", [True, False])
def test_no_jvm_is_left_by_code_that_is_stuck(project, monkeypatch, is_killed):
    monkeypatch.setenv("ROBOT", "Faulty")
    with started("run", project, "--teleop", 1, "--field", "empty", "--json") as process:
        line = next(line for line in process.stderr if line.startswith("stuck in"))
        jvm = psutil.Process(int(line.split()[-1]))
        if is_killed:
            process.kill()
        else:
            report = process.stderr.read()
            assert "[robot.stuck]" in report and "Faulty.teleopPeriodic(Faulty.java:" in report
        wait_for(lambda: not jvm.is_running(), "the JVM's end")


def test_its_own_simulation_is_silenced_on_the_models_devices_or_skipped_altogether(play):
    summary = play("OwnSimulation", "--teleop", 1, "--start", "2,4,0", model=TANK + ARM)
    is_real, modelled, spare, arm, wrist = reports(summary)[-1]
    assert (is_real, spare, arm, wrist) == (False, 99, pytest.approx(0.25, abs=0.001), 99)
    assert modelled == pytest.approx(summary["pose"]["x"] - 2, abs=0.1) and modelled > 1
    assert list(summary["silenced"]) == ["encoder:0"]
    real = play("OwnSimulation", "--teleop", 0.1, model=f"{TANK}[code]\nreal_robot = true")
    assert reports(real)[-1][:3:2] == [True, 0]


def test_a_sparks_and_a_talons_loops_run_with_the_programs_own_settings(play, monkeypatch):
    config = rev.SparkMaxConfig()
    config.closedLoop.P(0.5)
    config.encoder.positionConversionFactor(0.25)
    monkeypatch.setenv("FLATTENED", config.flatten())
    summary = play("Vendors", "--auto", 3, model=TANK + FLYWHEELS)
    configured, waited, *_, last = reports(summary)
    assert configured == [0, 1.5, 58_000, "rotations"]  # 4 ms to apply, 50 to read, 4 for a rate
    assert waited == [0, pytest.approx(0.1)]
    assert last == [0, pytest.approx(5, abs=0.15), pytest.approx(3, abs=0.03), -1]
    turns = {name: each["position"] / math.tau for name, each in summary["mechanisms"].items()}
    assert turns == {"rev": pytest.approx(8, abs=0.15), "ctre": pytest.approx(5, abs=0.15)}


def test_ctres_swerve_obeys_its_own_requests_and_the_teams(play):
    summary = play("Swerve", "--auto", 2, "--teleop", 1, model=SWERVE)
    assert math.dist(place(summary["pose"]), (5, 5)) < 0.3
    assert math.dist(place(summary["pose"]), place(summary["odometry"])) < 0.05
    angle, shown, given, simulations = reports(summary)[-1]
    assert angle == pytest.approx(-0.5, abs=0.03)
    assert [shown, given] == [pytest.approx(summary["odometry"]["y"], abs=0.01)] * 2
    assert simulations == 1 and "It ran" not in summary["printed"]


def test_only_a_ctre_device_needs_ctres_python_package(play, project, tmp_path, monkeypatch):
    absent = dict.fromkeys(["phoenix6", "phoenix5", "rev", "navx"])
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update({absent})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert play("OwnSimulation", "--teleop", 1, "--start", "2,4,0")["pose"]["x"] > 3
    monkeypatch.setenv("ROBOT", "Vendors")
    monkeypatch.setenv("FLATTENED", rev.SparkMaxConfig().flatten())
    result = frcsim("run", project, "--auto", 1, "--field", "empty")
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert "Vendors.java:" in result.stderr and 'pip install "phoenix6' in result.stderr


def test_init_and_check_share_one_build(libraries, tmp_path):
    project = scripted_project(tmp_path / "robot", [libraries])
    (model := project / "frcsim.toml").unlink()
    assert (result := frcsim("init", project)).returncode == 0, result.stderr
    found, wanted = tomlkit.loads(model.read_text("utf-8")), tomlkit.loads(TANK)
    assert found["gyro"] == wanted["gyro"] and found["drive"]["wheel_diameter"] == "6 in"
    for side in ("left", "right"):
        assert {"inverted": False} | dict(wanted["drive"][side]) == dict(found["drive"][side])
    assert "Constants.kWheelDiameterMeters" in model.read_text("utf-8")
    assert "intake" in found["mechanism"][0]["name"]

    model.write_text(TANK.replace("2048, inverted = true", "2048"))
    result = frcsim("check", project)
    assert result.returncode == 1 and "encoder:2" in result.stdout
    assert (tmp_path / "builds").read_text() == "\n"


def test_practice_drives_it_and_builds_again_to_restart(libraries, tmp_path):
    project = scripted_project(tmp_path / "robot", [libraries])
    source = project / "src/main/java/frc/robot/Tank.java"
    text = source.read_text("utf-8")
    with practice(tmp_path, project, "--field", "empty") as ([link], _), Page(link) as page:
        wait_for(lambda: page.latest.get("practice", {}).get("seats") and page.next_picture())
        assert wait_for(lambda: page.seat()["choosers"])[0]["options"] == ["near", 'far "é"']
        start = page.numbers[0]
        page.enable()
        page.hold(axes=[0, -1])
        wait_for(lambda: abs(page.numbers[0] - start) > 0.3)
        source.write_text(text.replace("double goal;", "double goal"), "utf-8")
        page.send("restart")
        wait_for(lambda: "Tank.java" in str(page.latest["practice"].get("failure")))
        source.write_text(text.replace("Tank() {", 'Tank() { Main.report("edited");'), "utf-8")
        page.reset("restart")
        wait_for(lambda: "REPORT [edited]" in page.printed())
