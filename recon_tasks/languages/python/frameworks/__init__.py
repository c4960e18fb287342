"""What only a library's conventions can tell. Internal.

A library that declares routes, models or entry points is a framework, as `kit/framework.py`
describes: one file in `routes/`, `entities/` or `entry_points/`. `routes/flask.py` is a short one
to copy. A library that changes what names and calls mean, in files that show no sign of it, makes
an `Extension` of the linker, as `pytest.py` does. `registry.py` lists both kinds.
"""
