"""What only a library's conventions can tell. Internal.

A library that declares routes, models or entry points is one file in `routes/`, `entities/` or
`entry_points/`; `cues.py` says when each runs, and `routes/flask.py` is a short one to copy.

A library that changes what names and calls mean makes a `Framework` of its own, with one entry
below. `linking/extension.py` describes what it may ask and add, and `pytest.py` is an example.
"""

from recon_tasks.languages.python.frameworks import cues, django_managers, pytest

FRAMEWORKS = (
    pytest.FRAMEWORK,
    django_managers.FRAMEWORK,
    cues.FRAMEWORK,
)
