# For a compiler's repository to call, after a job that has uploaded both binaries as one artifact.
name: Gate
on:
  workflow_call:
    inputs:
      hakofuzz:
        description: The repository of hakofuzz, as OWNER/NAME. The default is the one that holds this workflow.
        type: string
      ref:
        description: The version of hakofuzz. In the repository that holds this workflow, the default is its commit.
        type: string
      artifact:
        description: An artifact that holds the binaries as `head` and `base`.
        type: string
        required: true
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    # The Action stops at 340 minutes. A job that times out can still upload, but not one that reaches six hours.
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ inputs.hakofuzz || job.workflow_repository }}
          ref: ${{ inputs.ref || (!inputs.hakofuzz || inputs.hakofuzz == job.workflow_repository) && job.workflow_sha || '' }}
      - uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.artifact }}
          path: bin
      - run: chmod +x bin/head bin/base
      - uses: ./
        with:
          hakorune: bin/head
          base: bin/base
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: hakofuzz-gate
          path: hakofuzz-results
          overwrite: true
