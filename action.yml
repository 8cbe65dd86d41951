name: hakofuzz
description: Gate a change to Hakorune's lowering, or fuzz it.
inputs:
  command:
    description: gate, run, check or report.
    default: gate
  hakorune:
    description: The path of the binary under test. Without one, the built-in lowerings are tested.
  base:
    description: For gate, the path of the binary to compare with.
  known:
    description: For gate, the path of a known-findings file.
  args:
    description: Further arguments, one on each line.
  out:
    description: The results folder.
    default: hakofuzz-results
  fail-on-findings:
    description: Whether findings fail the step. Other errors always do.
    default: "true"
runs:
  using: composite
  steps:
    - shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/harness" --root "$RUNNER_TEMP/hakofuzz"
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        BINARY: ${{ inputs.hakorune }}
        BASE: ${{ inputs.base }}
        KNOWN: ${{ inputs.known }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ inputs.out }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: |
        args=("$COMMAND" --out "$OUT" ${BINARY:+--hakorune "$BINARY"} ${BASE:+--base "$BASE"} ${KNOWN:+--known "$KNOWN"})
        while IFS= read -r arg; do [ -z "$arg" ] || args+=("$arg"); done <<< "$ARGS"
        # Reports quote programs, whose text must not be taken for workflow commands.
        token=$(head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n')
        echo "::stop-commands::$token"
        status=0
        "$RUNNER_TEMP/hakofuzz/bin/hakofuzz" "${args[@]}" || status=$?
        echo "::$token::"
        [ ! -f "$OUT/report.md" ] || head -c 1000000 "$OUT/report.md" >> "$GITHUB_STEP_SUMMARY"
        [ "$status" != 1 ] || [ "$FAIL_ON_FINDINGS" = true ] || status=0
        exit "$status"
