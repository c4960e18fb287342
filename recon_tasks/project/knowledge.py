"""The methods of `Project` that describe the project as a whole. Internal."""

from recon_tasks.project.base import Base


class Knowledge(Base):
    pass
