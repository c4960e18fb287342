import pkgutil

import pytest

from recon_tasks.languages.python.frameworks.library_classes import MEMBERS


@pytest.mark.parametrize("name", MEMBERS)
def test_no_public_member_of_the_installed_class_is_denied(name):
    pytest.importorskip(name.partition(".")[0])
    public = {it for it in dir(pkgutil.resolve_name(name)) if not it.startswith("_")}
    assert public <= MEMBERS[name]
