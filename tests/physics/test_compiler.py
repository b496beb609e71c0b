import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from frcsim_py.physics import arrange
from frcsim_py.physics.scene import HEALTHY
from frcsim_py.physics.step import take_steps
from scenes import busy_world
from support import ROOT


def test_machine_code_does_what_its_source_does_in_plain_python():
    """Plain Python also checks every index against its table's bounds."""
    compiled, plain = busy_world(), busy_world()
    for world in (compiled, plain):
        world.step(70)
    arrange.make_room(plain.store.scene, 200, 200)
    assert take_steps(plain.store.scene, 3) == HEALTHY
    compiled.step(3)
    for name in ("position", "orientation", "velocity", "angular_velocity"):
        columns = [world.store.scene.bodies.column(name) for world in (compiled, plain)]
        assert np.array_equal(*columns)
    assert plain.state_hash == compiled.state_hash


PROGRAM = """
from frcsim_py.physics.kernel import Program, kernel
from frcsim_py.physics.tables import Row, create
from frcsim_py.physics.algebra import magnitude

class Root(Row):
    value: float

@kernel
def program(root: Root, count: int) -> int:
    return int(magnitude(root.value - 7))
"""
SCRIPT = """
from tiny.program import *
import sys
print(Program(program, Root)(create(Root), 0), "frcsim_py.physics.compiler" in sys.modules)
"""


@pytest.fixture
def run_copy(tmp_path):
    """Runs a tiny program in a copy of the physics whose own folder can't hold a cache."""
    physics = tmp_path / "frcsim_py" / "physics"
    shutil.copytree(
        ROOT / "frcsim_py", physics.parent, ignore=shutil.ignore_patterns("__pycache__")
    )
    (physics / "__pycache__").touch()  # blocks even root, as permissions wouldn't

    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "program.py").write_text(PROGRAM)

    def run(home):
        environment = {key: value for key, value in os.environ.items() if "CACHE_DIR" not in key}
        environment |= {"XDG_CACHE_HOME": str(home), "TMPDIR": str(tmp_path)}
        result = subprocess.run(
            [sys.executable, "-c", SCRIPT],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            return result.stderr.splitlines()[-1]
        answer, has_compiler = result.stdout.split()
        assert has_compiler == str("Compiling" in result.stderr)
        return answer, "Compiling" in result.stderr

    return run


def test_read_only_install_is_cached_and_sees_an_edit_to_a_callee(run_copy, tmp_path):
    home = tmp_path / "cache"
    assert [run_copy(home), run_copy(home)] == [("7", True), ("7", False)]
    (cached,) = home.rglob("*.zip")
    cached.write_bytes(cached.read_bytes().replace(b"ELF", b"elf"))
    assert run_copy(home) == ("7", True)  # a damaged file is compiled again
    algebra = tmp_path / "frcsim_py" / "physics" / "algebra.py"
    algebra.write_text(
        algebra.read_text("utf-8").replace("return -value if", "return -2 * value if"), "utf-8"
    )
    assert run_copy(home) == ("14", True)


def test_with_no_home_either_the_temporary_folder_holds_the_cache(run_copy, tmp_path):
    home = tmp_path / "blocked"
    home.touch()
    assert [run_copy(home), run_copy(home)] == [("7", True), ("7", False)]
