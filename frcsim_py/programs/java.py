"""A Java robot's process: its build, frcsim's agent for its JVM, and the command that starts it."""

import hashlib
import json
import locale
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from frcsim_bridge.java.start import Start
from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.programs.gradle import JavaBuild, build_java
from frcsim_py.programs.process import Launch, RobotProcess, folder_of, new_scratch

MANIFEST = "Premain-Class: frcsim.Agent\nCan-Set-Native-Method-Prefix: true\n"
# A run is short and has one busy thread, so the quick compiler and the plain collector suit it.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
# JDK 17 has the first two names, and later ones the next two.
ENCODINGS = ("sun.stdout", "sun.stderr", "stdout", "stderr", "file")


def _compiled_agent(project: Path, java: Path) -> Path:
    """The project's own JDK compiles it, once for each version of its source."""
    sources = sorted((folder_of("frcsim_bridge") / "java" / "agent").glob("*.java"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    jar = files.output_folder(project, "gradle") / f"agent-{digest}.jar"
    if jar.exists():
        return jar
    with tempfile.TemporaryDirectory(dir=jar.parent) as folder:
        for path in sources:  # Windows may garble a path outside its code page in a command.
            Path(folder, path.name).write_bytes(path.read_bytes())
        javac = [str(java.with_stem("javac")), *(f"-J{option}" for option in QUICK_START)]
        command = [*javac, "--release", "17", "-d", ".", *(path.name for path in sources)]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            cause = f"It can't compile frcsim's agent:\n{done.stderr.decode(errors='replace')}"
            raise InputError("gradle.no-jdk", javac[0], cause, "Run WPILib's installer again.")
        with zipfile.ZipFile(Path(folder, jar.name), "w") as packed:
            packed.writestr("META-INF/MANIFEST.MF", MANIFEST)
            for path in Path(folder, "frcsim").iterdir():
                packed.write(path, f"frcsim/{path.name}")
        if not jar.exists():  # Another process may have made it, and Windows can't replace it then.
            Path(folder, jar.name).replace(jar)
    return jar


def _command(build: JavaBuild, agent: Path, scratch: Path) -> list[str]:
    """The class path goes in a file of arguments, since Windows limits a command's length."""
    quoted = os.pathsep.join(map(str, build.class_path)).replace("\\", "\\\\").replace('"', '\\"')
    (scratch / "arguments").write_text(f'-cp "{quoted}"', locale.getencoding(), "replace")
    (scratch / "agent.jar").write_bytes(agent.read_bytes())  # Its option can't have "=" in a path.
    return [
        str(build.java),
        *QUICK_START,
        *(f"-D{name}.encoding=UTF-8" for name in ENCODINGS),
        *build.jvm_options,
        f"-javaagent:{scratch / 'agent.jar'}",
        f"@{scratch / 'arguments'}",
        build.main_class,
    ]


def start_java(launch: Launch, port: int) -> RobotProcess:
    """It builds the project first, if that has changed."""
    build = build_java(launch.project, launch.errors)
    agent = _compiled_agent(launch.project, build.java)
    project, scratch = os.path.realpath(launch.project), new_scratch()
    jvm = _command(build, agent, Path(scratch))
    class_path = list(map(str, build.class_path))
    added = build.environment | {"HALSIM_EXTENSIONS": os.pathsep.join(map(str, build.extensions))}
    start = Start(project, scratch, port, not launch.is_first, build.season, jvm, added, class_path)
    # A command line could be too short for this, with a long PATH on Windows.
    Path(scratch, "start.json").write_text(json.dumps(start), "ascii")
    command = [sys.executable, "-P", "-m", "frcsim_bridge.java", str(Path(scratch, "start.json"))]
    return RobotProcess(launch, scratch, command, launch.project)
