- id: recon-build
  name: recon build
  description: Bring .ste/state/ up to date. The commit stops if that changes a tracked slice.
  entry: recon build
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: recon-check
  name: recon check
  description: Fail if .ste/state/ in the pushed commit differs from a first build. It changes nothing.
  entry: recon check --pushed
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
