"""The one way to start a project's robot program. Closing the link that it gives stops it."""

import contextlib

from frcsim_py.links.link import Link
from frcsim_py.links.own_process import OwnProcessLink
from frcsim_py.programs.process import Launch
from frcsim_py.programs.projects import is_java, require_robot
from frcsim_py.programs.python import start_python


def start_program(launch: Launch) -> Link:
    require_robot(launch.project)
    with contextlib.ExitStack() as on_failure:
        link = OwnProcessLink()
        on_failure.callback(link.close)
        if is_java(launch.project):
            from frcsim_py.programs.java import start_java  # A Python robot needn't wait for this.

            link.process = start_java(launch, link.port)
        else:
            link.process = start_python(launch, link.port)
        on_failure.pop_all()
    return link
