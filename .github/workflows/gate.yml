# For a compiler's repository to call, after a job that has uploaded both binaries as one artifact.
name: Gate
on:
  workflow_call:
    inputs:
      hakofuzz:
        description: The repository of hakofuzz, as OWNER/NAME.
        type: string
        required: true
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ inputs.hakofuzz }}
      - uses: actions/download-artifact@v4
        with:
          name: ${{ inputs.artifact }}
          path: bin
      - run: chmod +x bin/head bin/base
      - uses: ./
        with:
          hakorune: bin/head
          base: bin/base
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: hakofuzz-gate
          path: hakofuzz-results
