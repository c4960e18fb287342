"""A linker that drops its caches."""

from recon_tasks.stages import linking


def test_dropping_the_caches_changes_no_result(sandbox, monkeypatch):
    sandbox.copy_fixture(".")
    released = []
    with monkeypatch.context() as patch:
        patch.setattr(linking, "_FILES_PER_CACHE", 7)
        patch.setattr(linking, "_MOST_CACHES", 1000)
        release = linking.release
        patch.setattr(linking, "release", lambda it: released.append(release(it)))
        sandbox.build(jobs=1)
    assert len(released) > 10
    sandbox.assert_equals_first_build()
