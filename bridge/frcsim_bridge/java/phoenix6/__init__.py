"""frcsim's models behind CTRE's Phoenix 6 classes for Java.

Those classes reach CTRE's compiled libraries through native methods, which take nearly what the
functions behind its Python package do. So each is passed on to `adapters.phoenix6`, and none of
CTRE's libraries is loaded.
"""

import re

from frcsim_bridge.adapters import phoenix6 as models
from frcsim_bridge.adapters.phoenix6 import native
from frcsim_bridge.java import classes, hooks
from frcsim_bridge.java.alarms import Alarms
from frcsim_bridge.java.first_path import JavaFirstPath
from frcsim_bridge.java.odometry import JavaOdometry
from frcsim_bridge.java.phoenix6 import devices, signals
from frcsim_bridge.java.phoenix6.calls import PACKAGE, clock
from frcsim_bridge.java.phoenix6.swerve import Swerve


def install(odometry: JavaOdometry, first_path: JavaFirstPath, alarms: Alarms) -> Swerve:
    native.clock = clock
    models.install()
    devices.install()
    signals.install()
    swerve = Swerve(odometry, first_path, alarms)
    # What is left has nothing to do, such as writing a .hoot file.
    for name in sorted(classes.everything):
        if re.fullmatch(rf"{PACKAGE}\..*JNI", name):
            hooks.drop(name, "native")
    hooks.drop(f"{PACKAGE}.jni.CtreJniWrapper", "<clinit>")
    hooks.drop(f"{PACKAGE}.wpiutils.AutoFeedEnable", "start|stop")
    return swerve
