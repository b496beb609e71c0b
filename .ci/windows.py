"""Sets up Windows's own Python under Wine in `.venv/windows`, with frcsim from its built wheel.

Afterwards `.venv/windows/wine PROGRAM...` runs a Windows program, with that Python on its PATH.
Wine is Debian 13's, since 12's can't load pydantic. Python and Microsoft's C library are from
conda-forge, so sines and exponentials are Windows's own. This needs micromamba but no root.
"""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import newer_glibc
from quickstart import ENVIRONMENT, PYTHON, ROOT, call

HOME = ENVIRONMENT / "windows"
WINE, PREFIX, CONDA = HOME / "wine", HOME / "prefix", HOME / "python"
PYTHON_VERSION = "3.12"  # Its clock is coarse, and its `sum` rounds unlike 3.11's.
PACKAGES = ("wine64", "libwine", "libunwind8", "liblzma5", "libz-mingw-w64", "patchelf")
FROM_MICROSOFT = "ucrtbase,vcruntime140,vcruntime140_1,msvcp140,msvcp140_atomic_wait"
# These would download something, or open a window.
LEFT_OUT = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,winebrowser.exe"
LEFT_OUT += ",mountmgr.sys,winebus.sys,wineusb.sys"  # Without these it starts twice as fast.
STUDENTS_PYTHON = "Zoë's Python"  # a virtual environment on drive C
VENV = PREFIX / "drive_c" / STUDENTS_PYTHON


def install_wine() -> None:
    debian = HOME / "debian"
    loader, libraries = newer_glibc.unpack(debian, *PACKAGES)
    programs = debian / "usr/lib/wine"
    (programs / "wineserver64").replace(programs / "wineserver")  # That script looks in /usr.
    (debian / "usr/share/wine/wine").symlink_to(".")  # Away from /usr, it looks for its data here.
    # Wine starts its own programs, so each must name the newer C library itself.
    patchelf = (loader, "--library-path", libraries, debian / "usr/bin/patchelf")
    for program in (programs / "wine64", programs / "wineserver"):
        call(
            *patchelf,
            "--set-interpreter",
            loader,
            "--force-rpath",
            "--set-rpath",
            libraries,
            program,
        )
    shutil.copy(debian / "usr/x86_64-w64-mingw32/lib/zlib1.dll", libraries / "wine/x86_64-windows")
    settings = {
        "WINEPREFIX": PREFIX,
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": f"{FROM_MICROSOFT}=n,b;{LEFT_OUT}=d",
        "WINEPATH": rf"C:\{STUDENTS_PYTHON}\Scripts;Z:{CONDA / 'Library/bin'}",
        "LC_ALL": "C.UTF-8",
    }
    words = [
        "env",
        "-u",
        "TMPDIR",
        "-u",
        "DISPLAY",
        *(f"{name}={value}" for name, value in settings.items()),
    ]
    WINE.write_text(
        f'#!/bin/sh\nexec {shlex.join(words)} {shlex.quote(str(programs / "wine64"))} "$@"\n',
        "utf-8",
    )
    WINE.chmod(0o755)


def install_python() -> None:
    source = ("--platform", "win-64", "--channel", "conda-forge")
    call(
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        CONDA,
        *source,
        f"python={PYTHON_VERSION}",
    )
    (CONDA / "DLLs/_wmi.pyd").unlink()  # Wine lacks what it calls, and Python does without it.
    shutil.rmtree(CONDA / "lib", ignore_errors=True)  # Wine would confuse it with Lib.
    call(WINE, CONDA / "python.exe", "-m", "venv", "--without-pip", rf"C:\{STUDENTS_PYTHON}")
    shutil.copy(VENV / "Scripts/python.exe", VENV / "Scripts/py.exe")  # as the tutorial calls it


def install_frcsim() -> None:
    """Our uv fetches what it needs. Windows's pip installs the wheel itself, with frcsim.exe."""
    packages = VENV / "Lib/site-packages"
    target = (
        "--python-platform",
        "windows",
        "--python-version",
        PYTHON_VERSION,
        "--target",
        packages,
    )
    needs = ("--requirements", "pyproject.toml", "--extra", "wpilib2026", "--extra", "vendors")
    call(
        PYTHON,
        "-m",
        "uv",
        "pip",
        "install",
        "--quiet",
        "--system-certs",
        *target,
        *needs,
        "pip",
        "pytest",
    )
    with tempfile.TemporaryDirectory() as folder:
        call(
            PYTHON,
            "-m",
            "build",
            "--wheel",
            "--no-isolation",
            "--outdir",
            folder,
            ROOT,
            output=subprocess.DEVNULL,
        )
        offline = ("--no-index", "--no-deps", "--no-compile", "--disable-pip-version-check")
        (wheel,) = Path(folder).glob("*.whl")
        call(
            WINE,
            "python",
            "-m",
            "pip",
            "install",
            "--quiet",
            "--force-reinstall",
            *offline,
            f"Z:{wheel}",
        )


if __name__ == "__main__":
    if not (VENV / "Scripts/py.exe").exists():
        shutil.rmtree(HOME, ignore_errors=True)
        HOME.mkdir()
        install_wine()
        install_python()
    install_frcsim()
    call(WINE, "python", ROOT / "tests/precompile.py")
