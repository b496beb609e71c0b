"""frcsim check"""

import json

import typer

from frcsim_py.cli import options
from frcsim_py.cli.terminal import note, say

FORMAT = 1


def check(
    project: options.Project,
    model: options.Model = None,
    python: options.Python = None,
    as_json: options.Json = False,
) -> None:
    """Find faults that the real robot would have: wrong signs, scales and ids, and stale files."""
    from frcsim_py.session.settings import Settings
    from frcsim_py.workflows.discovery.jobs import check_project

    findings = check_project(project, Settings(project, model).model_path, python, note)
    faults = [finding for finding in findings if finding.is_fault]
    warnings = [finding for finding in findings if not finding.is_fault]
    if as_json:
        groups = {
            name: [
                {"code": each.code, "subject": each.subject, "message": each.message}
                for each in group
            ]
            for name, group in (("faults", faults), ("warnings", warnings))
        }
        say(json.dumps({"format": FORMAT, "ok": not faults, **groups}))
    else:
        for finding in (*faults, *warnings):
            say(f"{'fault' if finding.is_fault else 'warning'}: {finding}")
        say(f"Faults: {len(faults)}. Warnings: {len(warnings)}.")
    if faults:
        raise typer.Exit(1)
