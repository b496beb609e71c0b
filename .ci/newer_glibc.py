"""Lets one virtual environment load WPILib 2027's wheels on a Debian older than they need.

They need glibc 2.39, which came with Debian 13. This unpacks that release's C and C++ libraries
inside the environment, and makes its `python` start under them. It needs no root, and changes
nothing else on the computer.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

NEEDED = (2, 39)
RELEASE = "trixie"
PACKAGES = ("libc6", "libgcc-s1", "libstdc++6")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def is_needed() -> bool:
    library, version = platform.libc_ver()
    return library == "glibc" and tuple(map(int, version.split(".")[:2])) < NEEDED


def debian_mirror() -> "str | None":
    """The one that this computer's apt already uses, if it is a Debian."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"]
    lines = subprocess.check_output(query, text=True).splitlines() if shutil.which(query[0]) else []
    system = platform.freedesktop_os_release()
    codename = system.get("VERSION_CODENAME") if system["ID"] == "debian" else None
    mirrors = [mirror for mirror, release in map(str.split, lines) if release == codename]
    return next(iter(mirrors), None)


def unpack(root: Path, *others: str) -> tuple[Path, Path]:
    """With these other packages of that release. It returns the loader and its folder."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "sources.list").write_text(
            f"deb [signed-by={KEYRING}] {debian_mirror()} {RELEASE} main\n"
        )
        Path(scratch, "lists", "partial").mkdir(parents=True)
        settings = {
            "Dir::Etc::SourceList": f"{scratch}/sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": f"{scratch}/lists",
            "Dir::State::Status": os.devnull,
            "Dir::Cache": scratch,
            "Acquire::Languages": "none",
            "APT::Sandbox::User": "root",  # apt's own user couldn't write in the scratch folder
        }
        apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "download", *PACKAGES, *others], cwd=scratch, check=True)
        for package in Path(scratch).glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    libraries = next(root.glob("usr/lib/*/libc.so.6")).parent
    return next(libraries.glob("ld-linux*")), libraries


def provide(environment: Path) -> None:
    python = environment / "bin" / "python"
    loader, libraries = unpack(environment / "glibc")
    # Python finds its environment by the name that it was started under.
    words = [loader, "--library-path", libraries, "--argv0", python, Path(sys.executable).resolve()]
    for link in python.parent.glob("python*"):
        link.unlink()
    python.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    python.chmod(0o755)
