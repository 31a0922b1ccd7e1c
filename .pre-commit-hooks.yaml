# `system` runs the promptc that the developer builds with, so the hook and `promptc build` always agree.
- id: promptc-build-check
  name: promptc build --check
  description: Fails if a file for a coding agent is out of date with its sources.
  entry: promptc build --check
  language: system
  pass_filenames: false
  # A template can include any file, and deleting a source changes the build too.
  always_run: true
