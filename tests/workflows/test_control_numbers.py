from types import SimpleNamespace

import pytest

from frcsim_py.workflows.discovery.mechanisms.controls import describe


@pytest.mark.parametrize(("first_button", "number"), [(1, 6), (0, 5)])  # WPILib 2026 and 2027
def test_controls_are_written_with_the_codes_own_numbers(first_button, number):
    machine = SimpleNamespace(parts=[], first_button=first_button)
    attempts = [
        SimpleNamespace(kind="control", name=name, frames=[None], commands=["Shoot"])
        for name in ("0:6", "1:axis2")
    ]
    assert describe(machine, attempts) == {f"0:{number}": "Shoot", "1:axis2": "Shoot"}
