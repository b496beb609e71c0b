"""`python -m frcsim_py` is the `frcsim` command."""

import sys
from pathlib import Path

# Python puts the current folder first, where a team's own `telemetry.py` or `random.py` would
# take the place of a library's.
if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
    del sys.path[0]

from frcsim_py.cli.main import main

main()
