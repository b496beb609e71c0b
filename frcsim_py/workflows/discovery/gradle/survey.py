"""Works out the robot that a connected Java or C++ program believes it is driving."""

import math
from pathlib import Path
from typing import Any

from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import KINDS
from frcsim_bridge.settings import CodeKeys
from frcsim_py.links.halsim_ws import HalsimLink
from frcsim_py.workflows.discovery.draft import Draft, write_draft
from frcsim_py.workflows.discovery.gradle import sparks
from frcsim_py.workflows.discovery.gradle.source import Source
from frcsim_py.workflows.discovery.gradle.sparks import Table
from frcsim_py.workflows.discovery.gradle.tuner import find_tuner_swerve
from frcsim_py.workflows.discovery.gradle.yagsl import read_yagsl_swerve
from frcsim_py.workflows.discovery.layout import Layout
from frcsim_py.workflows.discovery.lines import number
from frcsim_py.workflows.discovery.probe import Inputs, Objects, Probe
from frcsim_py.workflows.discovery.stick_probe import probe_sticks
from frcsim_py.workflows.discovery.survey import Progress, Survey
from frcsim_py.workflows.discovery.swerve_probe import DRIVING
from frcsim_py.workflows.discovery.tool_files import ToolFile

NO_DRIVE = "no TunerConstants or YAGSL files fit its devices, and no motors answer as a drive would"
# On the probe, so that a SPARK's velocity loop shows its setpoint as volts.
PROBE_GAINS = CodeKeys(parameters=[("feedForward.kV", slot, 3.0) for slot in range(4)])


def _name_encoders(source: Source, devices: Details) -> None:
    """With its variable's name and its scale, an encoder can be placed on a side."""
    for device in devices.values():
        if "reversed" in device:
            device["distance_per_pulse"] = math.inf  # so its pulses are left to a guess
    for made in source.constructions("Encoder"):
        channel = source.number(made.arguments[0], made.file) if made.arguments else None
        if channel is None or (details := devices.get(f"encoder:{channel:g}")) is None:
            continue
        details["variable"] = made.variable
        # Several classes may have a variable of this name. Its own file's call comes last.
        for call in sorted(source.calls, key=lambda call: call.file == made.file):
            is_scaling = call.name.lower() == "setdistanceperpulse" and call.arguments
            if is_scaling and call.variable == made.variable:
                scale = source.number(call.arguments[0], call.file)
                details["distance_per_pulse"] = scale or math.inf


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return number(value) if isinstance(value, float) else value


def _write_tables(draft: Draft, tables: list[Table]) -> str:
    if any(map(sparks.is_spark, draft.found.devices)):
        draft.gap()
        draft.comment(
            "halsim_ws doesn't carry a SPARK's gains, inversion or leader. Give them in "
            "[[code.spark]] tables, as docs/java-and-cpp.md shows."
        )
    for table in tables:
        draft.table("code.spark", is_listed=True)
        draft.key("devices", table.devices)
        for key, value in table.keys.items():
            draft.key(key, _rounded(value), table.source)
    return str(draft.document)


class Surveyor:
    def __init__(self, project: Path, link: HalsimLink, files: list[ToolFile]) -> None:
        self.project, self.link, self.files = project, link, files
        self.source = Source(project)
        self.constants = self.source.numbers()
        self.devices: Details = {}
        self.tables: list[Table] = []
        self.has_gains = False
        self.remarks: list[str] = []  # on files that describe some other robot

    def _listen(self) -> Details:
        for name, details in self.link.survey().items():
            kind, _, number = name.partition("@")[0].partition(":")
            if number in map(str, range(KINDS[kind].numbers)):
                self.devices.setdefault(name, {}).update(details)
        return self.devices

    def find_yagsl_swerve(self) -> Layout | None:
        """The first YAGSL folder that fits the devices. Examples come with several."""
        layout = None
        for claims in [
            each for each in self.files if each.path.lower().endswith("swervedrive.json")
        ]:
            try:
                if layout is not None:
                    raise ValueError(f"{layout.source} fits too")
                layout, self.tables, self.has_gains = read_yagsl_swerve(
                    self.project, claims, self.devices
                )
            except (OSError, ValueError) as error:
                self.remarks.append(f"{claims.path} was passed over: {error}.")
                self.files.remove(claims)
        return layout

    def _find_layout(self, progress: Progress) -> Layout | None:
        if layout := find_tuner_swerve(self.source, self.devices, self.remarks):
            return layout
        progress(f"Enabling it with its {len(self.devices)} devices held still.")
        probe = Probe(self.link, self.devices, {})
        for port in probe.harness.ports:
            port.spec.settings["code"] = PROBE_GAINS
        probe.boot(False)
        for _ in range(3):  # real time: the first loops after enabling are slow
            probe.settle(DRIVING)
        driving = self._listen()
        layout = self.find_yagsl_swerve() or sparks.find_named_swerve(self.constants, driving)
        if layout is None:
            probe.settle(Inputs())
            layout = probe_sticks(probe, Objects(self.devices))
            self._listen()
        return layout

    def survey(self, progress: Progress) -> Survey:
        Probe(self.link, {}, {}).code.start(seed=0)
        _name_encoders(self.source, self._listen())
        layout = self._find_layout(progress)
        for remark in self.remarks:
            progress(remark)
        if layout is not None:
            self.tables += sparks.place_followers(layout, self.constants, self.devices)
            self.tables += [] if self.has_gains else sparks.guess_gains(layout, self.devices)
            sparks.note_scales(layout, self.devices)
            self.devices |= {name: {} for name in layout.devices() - self.devices.keys()}
        why = "" if layout else NO_DRIVE
        return Survey(
            devices=self.devices, constants=self.constants, layout=layout, why_no_layout=why
        )


def draft_model(
    project: Path, link: HalsimLink, files: list[ToolFile], progress: Progress
) -> tuple[Survey, str]:
    """It takes out of `files` those that describe some other robot."""
    surveyor = Surveyor(project, link, files)
    progress(link.invitation)
    found = surveyor.survey(progress)
    return found, write_draft(found, [], files) + _write_tables(
        Draft(found, files), surveyor.tables
    )
