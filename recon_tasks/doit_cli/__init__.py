"""recon under the `doit` command: its plug-ins, task creators and reporter. Internal."""
