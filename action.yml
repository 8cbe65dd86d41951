name: hakofuzz
description: Gate a change to Hakorune's lowering, or fuzz it.
inputs:
  command:
    description: gate, audit, run, check or report.
    default: gate
  hakorune:
    description: The path of the binary under test. Without one, the built-in lowerings are tested.
  base:
    description: For gate and audit, the path of the binary to compare with.
  known:
    description: For gate, the path of a known-findings file; for audit, of a known-methods file.
  args:
    description: Further arguments, one on each line.
  out:
    description: The results folder.
    default: hakofuzz-results
  fail-on-findings:
    description: Whether findings fail the step. Other errors always do.
    default: "true"
  time-limit:
    description: >-
      The minutes after which hakofuzz is told to stop and write its report; 0 is no limit. The default is 340 on
      GitHub-hosted runners, whose jobs end at 360, and no limit on others.
runs:
  using: composite
  steps:
    - name: Install hakofuzz
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/harness" --root "$RUNNER_TEMP/hakofuzz"
    - name: Run hakofuzz
      shell: bash
      env:
        HAKOFUZZ: ${{ runner.temp }}/hakofuzz/bin/hakofuzz
        COMMAND: ${{ inputs.command }}
        BINARY: ${{ inputs.hakorune }}
        BASE: ${{ inputs.base }}
        KNOWN: ${{ inputs.known }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ inputs.out }}
        TIME_LIMIT: ${{ inputs.time-limit }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      # The runner signals only the step's own process, hence `exec`.
      run: exec bash "$GITHUB_ACTION_PATH/.github/action/run.sh" start
    - name: Finish after a cancellation
      if: always()
      shell: bash
      env:
        OUT: ${{ inputs.out }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: exec bash "$GITHUB_ACTION_PATH/.github/action/run.sh" finish
