"""frcsim's use of Phoenix's native methods for Java, against the library in CTRE's Python package.

That library has the methods for Java too. Each case runs in a process of its own, since it puts
frcsim's models behind the package.
"""

import subprocess
import sys

NAMES = r"""
import re, pathlib, phoenix6
from frcsim_bridge.adapters.phoenix6 import native
from frcsim_bridge.java import alarms, hooks, odometry, phoenix6 as java, wpilib2026
from frcsim_bridge.java.expressions import encode
from frcsim_bridge.java.phoenix6 import swerve

java.install(odometry.JavaOdometry(wpilib2026.Wpilib2026()), None, alarms.Alarms())
folder = pathlib.Path(phoenix6.__file__).parent / "lib"
text = b"".join(path.read_bytes() for path in folder.glob("libCTRE_Phoenix*_Sim.so")).decode("latin-1")
exported = {
    re.sub("_(?!1)", ".", name).replace("_1", "_") for name in re.findall(r"Java_(com_ctre_\w+)", text)
}
answered = set()
for owner, methods, *_, sends in (hook.row for hook in hooks.made if hook.row[0].endswith("JNI")):
    found = {name for name in exported if re.fullmatch(rf"{owner}\.({methods})", name)}
    assert found, (owner, methods)
    answered |= found
    for field in re.findall(r'\},"(\w+)"\]', encode(sends)):
        assert f"{field}\0" in text, field
left = {name.rpartition(".")[2] for name in exported - answered if re.search("Swerve|Status|ConfigJ", name)}
assert left == {
    "JNI_DestroyConstants", "JNI_DestroyControl", "JNI_DestroyTelemetry", "JNI_Odom_SetThreadPriority",
    "JNI_ReportLegacySwerve", "JNI_RequestConfigApply",
}, left
for name in (name.rpartition(".")[2] for name in exported):
    if re.fullmatch(f"JNI_({swerve.GETTERS}|{swerve.SETTERS}|AddVision.*|SetControl_.*)", name) and "Update" not in name:
        assert f"{native.PREFIX}swerve_drivetrain_{swerve.function_of(name)}" in vars(native.library), name
    elif re.match("JNI_(CreateDrivetrain(?!Con)|Request_Apply)", name):
        assert f"{native.PREFIX}swerve_{swerve.function_of(name)}" in vars(native.library), name
"""
REQUESTS = """
import random
from phoenix6.phoenix_native import Native
from frcsim_bridge.adapters.phoenix6.requests import request_classes
from frcsim_bridge.java.phoenix6.devices import request_from

calls = []
class Library:
    def __getattr__(self, name):
        return lambda _bus, _device, *values: calls.append((name, list(values))) or 0
Native.instance = staticmethod(Library)

random.seed(1)
kinds = list(request_classes())
assert len(kinds) > 100
for kind in kinds:
    method = "JNI_RequestControl" + kind.__name__.removesuffix("Control")
    for _ in range(8):
        values = [0, *(random.randrange(2) for _ in range(40))]
        request_from(method, values)._send_request("", 1)
        name, sent = calls.pop()
        assert name.endswith(method[4:]) and sent == values[: len(sent)], (name, sent, values)
"""


def run(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_every_hook_names_a_method_of_ctres_and_every_method_that_matters_has_a_hook():
    run(NAMES)


def test_each_request_is_rebuilt_from_the_arguments_that_phoenix_takes_it_apart_into():
    run(REQUESTS)
