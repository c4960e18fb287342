"""The arguments that several methods of `Project` take alike. Internal."""

from collections.abc import Sequence

from recon_tasks.errors import UsageError

Words = str | Sequence[str]


def words(value: Words) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def bound(name: str, value: int) -> int | None:
    """A depth or a limit, or None for 0, which sets none."""
    if value < 0:
        raise UsageError(f"the {name} must be 0, for no limit, or more; not {value}")
    return value or None
