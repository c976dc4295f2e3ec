# Gates each pull request and each entry of a merge queue on a GPU runner, and comments.
name: perfgate

on:
  pull_request:
    # Do not skip the job for other labels: a skipped check counts as passed.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

# A push cancels its pull request's earlier run. Each entry of a merge queue has a group of its own.
concurrency:
  group: perfgate-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write

jobs:
  gate:
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          # Otherwise the workloads could read the token from the disk.
          persist-credentials: false
      # Build here, or in the suites' setup.
      - uses: OWNER/perfgate@main
        with:
          suites: suites/*.toml
