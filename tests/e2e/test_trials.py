import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from fragile import write_fragile
from frcsim_py.session.replay import Recording
from frcsim_py.workflows.trials.journal import Journal
from frcsim_py.workflows.trials.loaded import digests_now
from support import FRCSIM, frcsim, free_port, write_project

FLAGS = ("--auto", 4, "--alliance", "red", "--seed", 5, "--json")
CLOCK = ("--auto-name", "by the <clock>", "-n", 2)
# It counts its boots. With seed 1 its code fails, with seed 2 it takes its worker down, once, and
# with seed 3 it stalls as on a computer that is too busy.
TROUBLE = """
import os, pathlib, psutil, wpilib
NOTES, SEED = pathlib.Path({notes!r}), os.environ["PYTHONHASHSEED"]
class Robot(wpilib.TimedRobot):
    def autonomousInit(self):
        first = not (NOTES / SEED).exists()
        with (NOTES / SEED).open("a") as file:
            file.write("x")
        if SEED == "1":
            raise ValueError("no <path> \\x1b")
        if SEED == "2" and first:
            next(p for p in psutil.Process().parents() if "spawn_main" in str(p.cmdline())).kill()
        if SEED == "3":
            os.read(os.pipe()[0], 1)
"""
# Its duty is the product of numbers from many places, which it loads only in autonomous. If it is
# asked to, it then edits one of them, as someone might while the trials run.
SCATTERED = """
import pathlib, sys, wpilib
TOP = pathlib.Path({top!r})
sys.path.append(str(pathlib.Path(__file__).parent.parent / "common"))
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motors = [wpilib.PWMSparkMax(0), wpilib.PWMSparkMax(1)]
    def autonomousInit(self):
        import installed, linked.part, sibling
        try:
            import optional
        except ImportError:
            pass
        duty = installed.DUTY * linked.part.DUTY * sibling.DUTY
        duty *= sum(float(path.read_text()) for path in (TOP / "data").glob("*.txt"))
        pathlib.Path("duty.log").write_text(str(duty))
        for motor in self.motors:
            motor.set(duty)
        if (TOP / "edit.py").exists():
            import subprocess
            subprocess.run([sys.executable, TOP / "edit.py"], check=True)
"""


def trials(project, *flags):
    result = frcsim("trials", project, *flags)
    assert result.returncode in (0, 1) and result.stdout, result.stderr
    return json.loads(result.stdout) | {"status": result.returncode, "printed": result.stderr}


@pytest.mark.long
def test_the_reports_tell_a_fragile_routine_from_a_reliable_one_and_any_workers_agree(tmp_path):
    project = write_fragile(tmp_path / "trench é")
    document = trials(project, *FLAGS, "-n", 3, "--workers", 2)
    steady, fragile = document["autos"]
    assert (steady["verdict"], fragile["verdict"], document["status"]) == ("reliable", "fragile", 1)
    folder, worst = project / ".frcsim" / "trials", fragile["trials"][fragile["worst"]]
    assert worst["miss"] > 1 and worst["collisions"][0]["other"] == "trench post"
    assert Recording(folder / worst["recording"]).replay()["state_hash"] == worst["state_hash"]
    assert json.loads((folder / "results.json").read_text())["autos"] == document["autos"]
    suites = ElementTree.parse(folder / "junit.xml").getroot()
    assert [(each.get("name"), len(each), len(each.findall("*/failure"))) for each in suites] == [
        ("By odometry", 3, 0),
        ("By the <clock>", 3, 3 - fragile["passed"]),
    ]
    page = (folder / "report.html").read_text("utf-8")
    assert "By the &lt;clock&gt;" in page and worst["recording"] in page
    assert "hit &#34;trench post&#34;" in page and 'hit "trench post"' in "".join(
        suites[1].itertext()
    )
    assert page.count("<polyline") == 6 and not re.search(
        r'<script|src=|url\([^#]|href="[^#]', page
    )

    alone = trials(project, *FLAGS, *CLOCK, "--workers", 1, "--output", tmp_path / "alone")
    address = f"tcp://127.0.0.1:{free_port()}"
    cluster = (
        "import sys, distributed\n"
        f"with distributed.LocalCluster(scheduler_port={address.rpartition(':')[2]}, host='127.0.0.1', protocol='tcp://',"
        " n_workers=2, threads_per_worker=1, processes=False, dashboard_address=None, worker_dashboard_address='127.0.0.1:0',"
        " scheduler_kwargs={'dashboard_address': '127.0.0.1:0', 'dashboard': False}):\n"
        "    print(flush=True), sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", cluster], cwd=tmp_path, **pipes) as dask:
        assert dask.stdout.readline()
        spread = trials(
            project, *FLAGS, *CLOCK, "--scheduler", address, "--output", tmp_path / "dask"
        )
        again = trials(
            project, *FLAGS, *CLOCK, "--scheduler", address, "--output", tmp_path / "dask"
        )
    assert "2 of 2 trials are done already" in again["printed"]
    assert alone["autos"][0]["trials"] == spread["autos"][0]["trials"] == fragile["trials"][:2]


def test_trials_survive_crashes_and_resume_after_ctrl_c(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    project = write_project(tmp_path / "robot", TROUBLE.format(notes=str(notes)))
    flags = (
        "-n",
        4,
        "--auto",
        0.1,
        "--field",
        "open",
        "--alliance",
        "blue",
        "--workers",
        1,
        "--json",
    )
    command = [*FRCSIM, "trials", project, *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        while first.poll() is None and not (notes / "3").exists():
            time.sleep(0.05)
        family = psutil.Process(first.pid).children(recursive=True)
        first.send_signal(signal.SIGINT)
        printed = first.stderr.read()
    assert first.returncode == 130 and "carries on" in printed and "Traceback" not in printed
    assert len(family) >= 3 and not psutil.wait_procs(family, 5)[1]

    document = trials(project, *flags)
    assert "2 of 4 trials are done already" in document["printed"]
    assert [len((notes / seed).read_text()) for seed in "0123"] == [1, 1, 2, 3]
    assert [bool(row["error"]) for row in document["autos"][0]["trials"]] == [0, 1, 0, 1]
    error, _ = ElementTree.parse(document["files"]["junit"]).iter("error")
    assert "ValueError: no <path>" in error.text and "robot.failed" in error.get("message")
    assert document["autos"][0]["trials"][3]["error"].startswith("[robot.stuck]")
    assert [trial.number for trial in Journal(project / ".frcsim" / "trials").results()] == [
        0,
        1,
        2,
    ]


def test_a_change_to_anything_that_the_robot_loaded_runs_the_trials_again(tmp_path, monkeypatch):
    project = write_project(tmp_path / "robot", SCATTERED.format(top=str(tmp_path)))
    names = ("site/installed.py", "elsewhere/part.py", "common/sibling.py", "data/a.txt")
    for name in names:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("DUTY = 1.0" if name.endswith(".py") else "0.5")
    (project / "linked").symlink_to(tmp_path / "elsewhere")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    flags = ("-n", 1, "--auto", 0.5, "--field", "open", "--alliance", "blue", "--json")
    first = trials(project, *flags)
    [driven], folder = first["autos"][0]["trials"], Path(first["files"]["json"]).parent
    assert driven["pose"]["x"] > 2.3 and first["autos"][0]["verdict"] == "reliable"
    [log] = project.glob(".frcsim/trial-runs/*/duty.log")
    assert log.read_text() == "0.5" and str(log.parent) in first["printed"]

    [loaded] = (json.loads(path.read_text())["digests"] for path in folder.glob("loaded/*"))
    counted = (*names, "common/optional.py", "site/optional.py", "data/b.txt")
    for name in (*counted, "site/unused.py", "notes.txt"):
        path = tmp_path / name
        before = path.read_bytes() if path.exists() else None
        path.write_text("DUTY = 0.0")
        assert (digests_now(loaded) != loaded) == (name in counted), name
        path.unlink() if before is None else path.write_bytes(before)

    (tmp_path / "data" / "a.txt").write_text("0.6")
    (tmp_path / "edit.py").write_text(
        f"import os; os.remove(__file__); open({str(tmp_path / names[2])!r}, 'w').write('DUTY = 0')"
    )
    second = trials(project, *flags)
    assert "sibling.py changed while the trials ran" in second["printed"] and second["status"] == 1
    [still] = second["autos"][0]["trials"]
    assert still["failures"] == ["never moved, and scored nothing"]
    assert still["pose"]["x"] == pytest.approx(2, abs=1e-3)
    assert json.loads((folder / "results.json").read_text())["autos"] == first["autos"]
    assert Recording(folder / driven["recording"]).replay()["state_hash"] == driven["state_hash"]
