# On its schedule this fuzzes the built-in lowerings. A compiler's repository calls it with an artifact.
name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
  workflow_call:
    inputs:
      hakofuzz:
        description: The repository of hakofuzz, as OWNER/NAME. The default is the one that holds this workflow.
        type: string
      ref:
        description: The version of hakofuzz. In the repository that holds this workflow, the default is its commit.
        type: string
      artifact:
        description: An artifact that holds the binary as `hakorune`.
        type: string
        required: true
      time:
        description: How long each shard runs.
        type: string
        default: 1h
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    # The Action stops at 340 minutes. A job that times out can still upload, but not one that reaches six hours.
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ inputs.hakofuzz || job.workflow_repository }}
          ref: ${{ inputs.ref || (!inputs.hakofuzz || inputs.hakofuzz == job.workflow_repository) && job.workflow_sha || '' }}
      - if: inputs.artifact
        uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.artifact }}
          path: bin
      - if: inputs.artifact
        run: chmod +x bin/hakorune
      # The first attempt keeps a copy of the night before, since a re-run would find its own night to be the latest.
      - id: restore
        uses: actions/cache/restore@v6
        with:
          path: night
          key: hakofuzz-${{ github.run_id }}-previous
          restore-keys: hakofuzz-night-
      - id: previous
        if: >-
          steps.restore.outputs.cache-matched-key &&
          !startsWith(steps.restore.outputs.cache-matched-key, format('hakofuzz-night-{0}-', github.run_id))
        run: '[ ! -f night/results.json ] || echo arg=--previous=night >> "$GITHUB_OUTPUT"'
      - if: matrix.shard == 1 && steps.previous.outputs.arg && steps.restore.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: night
          key: hakofuzz-${{ github.run_id }}-previous
      - uses: ./
        with:
          command: run
          hakorune: ${{ inputs.artifact && 'bin/hakorune' || '' }}
          out: shard
          fail-on-findings: "false"
          args: |
            --seed=${{ github.run_id }}
            --shard=${{ matrix.shard }}/4
            --time=${{ inputs.time || '1h' }}
            ${{ steps.previous.outputs.arg }}
            ${{ steps.previous.outputs.arg && '--start-from=night' || '' }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: hakofuzz-shard-${{ matrix.shard }}
          path: shard
          # A re-run replaces the shards that it repeats, and the merge takes the others from the earlier attempt.
          overwrite: true
  report:
    needs: fuzz
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ inputs.hakofuzz || job.workflow_repository }}
          ref: ${{ inputs.ref || (!inputs.hakofuzz || inputs.hakofuzz == job.workflow_repository) && job.workflow_sha || '' }}
      - uses: actions/download-artifact@v8
        with:
          pattern: hakofuzz-shard-*
          path: shards
      # Several artifacts get a folder each, but a single one may be unpacked into `shards` itself.
      - id: shards
        run: |
          mkdir -p shards
          dirs=$(find shards -maxdepth 2 -name results.json -printf '%h\n' | sort)
          [ -n "$dirs" ] || { echo "::error::No shard has results."; exit 1; }
          printf 'dirs<<END\n%s\nEND\n' "$dirs" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          command: report
          args: ${{ steps.shards.outputs.dirs }}
          out: night
          fail-on-findings: ${{ !inputs.artifact }}
      # A cancelled night is too short for the next to be compared with.
      - if: always() && needs.fuzz.result != 'cancelled' && hashFiles('night/results.json')
        uses: actions/cache/save@v6
        with:
          path: night
          key: hakofuzz-night-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: hakofuzz-night
          path: night
          overwrite: true
