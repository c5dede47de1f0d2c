name: gclens check
description: Holds a GC or memory trace to budgets, and puts the result and the report on the job's summary page.

inputs:
  files:
    description: The traces, one path or glob on each line.
    required: true
  budgets:
    description: Flags of `gclens check`, such as `--p99 50ms --max-paused 5%`. They are split at white space.
    required: true
  baseline:
    description: The trace that `--max-regression` compares with.
    required: false
  gclens:
    description: The path or name of the command. Without it, the action builds the command from its own source.
    required: false

outputs:
  status:
    description: "`met`, `missed`, or `unknown` when nothing could be told."
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - if: inputs.gclens == ''
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --no-default-features --features cli \
          --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/gclens"
    # Inputs go by the environment, so that the shell never reads them as code.
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/check.sh"
      env:
        FILES: ${{ inputs.files }}
        BUDGETS: ${{ inputs.budgets }}
        BASELINE: ${{ inputs.baseline }}
        GCLENS: ${{ inputs.gclens || format('{0}/gclens/bin/gclens', runner.temp) }}
