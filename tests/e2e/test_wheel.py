import json
import os
import re
import subprocess
import sys
import zipfile
from importlib import metadata

from packaging.requirements import Requirement

from season_support import succeeds
from support import ROOT, share_compiled_physics


def test_built_wheel_plays_each_seasons_demo_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert (tmp_path / "site/frcsim_py/view/page/three/three.core.js").stat().st_size > 100_000
    share_compiled_physics(tmp_path / "site")
    script = """import frcsim_bridge, frcsim_py.cli.demo as demo, frcsim_py.cli.main as cli, os
assert all(str(path).startswith(os.getcwd()) for path in (frcsim_bridge.__file__, demo.example_projects()))
cli.main()"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    for year, least_score in ((2026, 17), (2027, 9)):  # 8 are preloads
        demo = ("-c", script, "demo", "--headless", "--json")
        summary = json.loads(succeeds(year, *demo, cwd=tmp_path, env=environment))
        assert (
            summary["hopper"]["collected"] > 8 and summary["score"]["blue"]["total"] >= least_score
        )
        assert (summary["time"], summary["warnings"]) == (20, [])

    # So pip leaves a season's packages alone: it asks for none but WPILib, and takes any release.
    (wheel,) = metadata.distributions(path=[str(tmp_path / "site")])
    needs = [each for each in map(Requirement, wheel.requires) if each.marker is None]
    (wpilib,) = [
        each for each in needs if re.search("wpi|robotpy|ntcore|phoenix|photon|frc", each.name)
    ]
    for release in ("2026.2.2", "2027.0.0a7", "2027.1.1", "2028.1.1"):
        assert wpilib.name == "wpilib" and wpilib.specifier.contains(release, prereleases=True)


def test_a_wheel_is_still_built_when_npm_fails(tmp_path):
    (npm := tmp_path / "npm").write_text("#!/bin/sh\nexit 1\n")
    npm.chmod(0o755)
    result = subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT],
        env=os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert "was not bundled" in result.stdout + result.stderr
    assert "frcsim_py/view/page/main.js" in names and not any("/three/" in name for name in names)
