"""Starts `export_bundle.py`, the one file that users copy. The build zips this file and the package together."""

import os
import sys

if sys.version_info < (3, 11):  # noqa: UP036 - The user chooses the Python that runs this file.
    print(f"error: tg-model needs Python 3.11 or later, and {sys.executable} is older. Pass --python.", file=sys.stderr)
    sys.exit(2)

from behavior_projector.exporter.main import main

# As for any script, a module beside it can be imported.
sys.path.insert(1, os.path.dirname(os.path.abspath(sys.argv[0])))
sys.exit(main())
