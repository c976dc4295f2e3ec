# Spreads the gate over four GPU runners of one model. Make `gate` the required check.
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
  # In a merge queue, the label that accepts a change is looked up.
  pull-requests: read

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/perfgate@main
        with:
          suites: suites/*.toml
          shard: ${{ matrix.index }}/${{ strategy.job-total }}

  gate:
    needs: shard
    # Were this job skipped after a shard failed or was cancelled, the check would count as passed.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      pull-requests: write
    steps:
      - uses: OWNER/perfgate@main
        with:
          command: merge
          # A hosted runner has no perfgate, nor its build's libraries. Write the URL out:
          # a fork's run gets no variables.
          package: https://github.com/OWNER/perfgate/releases/download/v0.1.0/perfgate_cuda-0.1.0-py3-none-manylinux_2_28_x86_64.whl
