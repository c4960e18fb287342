"""`python -m recon_tasks` is the `recon` command. Internal."""

from recon_tasks.cli import main

raise SystemExit(main())
