# Gates on two GPU models, each against its own baselines. They share one comment.
name: perfgate

on:
  pull_request:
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
    strategy:
      fail-fast: false
      matrix:
        gpu: [h100, l4]
    runs-on: [self-hosted, "${{ matrix.gpu }}"]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/perfgate@main
        with:
          suites: suites/*.toml
          artifact: perfgate-${{ matrix.gpu }}
