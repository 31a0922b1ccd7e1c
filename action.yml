name: Install promptc
description: Puts the released promptc binary of this action's version on the PATH, in seconds.

inputs:
  token:
    description: A token that can read this repository's releases.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        # A composite action knows its own repository only here, and not under `run`.
        GH_REPO: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/install-release"
