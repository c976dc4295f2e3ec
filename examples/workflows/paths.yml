# Takes a GPU runner only for a change that touches the paths of a workload. Make `gate` the
# required check: it reports either way, which a workflow with a `paths` filter would not.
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

env:
  # A hosted runner has no perfgate. Write the URL out: a fork's run gets no variables.
  WHEEL: https://github.com/OWNER/perfgate/releases/download/v0.1.0/perfgate_cuda-0.1.0-py3-none-manylinux_2_28_x86_64.whl

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      measures: ${{ steps.plan.outputs.measures }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/perfgate@main
        id: plan
        with:
          command: plan
          suites: suites/*.toml
          package: ${{ env.WHEEL }}

  run:
    needs: plan
    # If the plan fails, this still runs, and on a GPU.
    if: ${{ !cancelled() }}
    runs-on: ${{ needs.plan.outputs.measures == 'false' && 'ubuntu-latest' || 'gpu' }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Build in the suites' setup, or here with `if: needs.plan.outputs.measures != 'false'`.
      - uses: OWNER/perfgate@main
        with:
          suites: suites/*.toml
          package: ${{ env.WHEEL }}

  # A skipped job would count as passed, so this one is never skipped.
  gate:
    needs: run
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - name: Pass only if the run did
        env:
          RESULT: ${{ needs.run.result }}
        run: test "$RESULT" = success
