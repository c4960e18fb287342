"""The methods of `Project` that ask about code. Internal."""

from recon_tasks.project.base import Base


class Questions(Base):
    pass
