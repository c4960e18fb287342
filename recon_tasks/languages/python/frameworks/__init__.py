"""What only a library's conventions can tell. Internal.

A framework is one file here that makes a `Framework`, and one entry below. `linking/extension.py`
describes what it may ask and add; `pytest.py` is a short one to copy.
"""

from recon_tasks.languages.python.frameworks import conventions, django_managers, pytest

FRAMEWORKS = (
    pytest.FRAMEWORK,
    django_managers.FRAMEWORK,
    conventions.FRAMEWORK,
)
