# Comments for forks and Dependabot, whose own runs of pull-request.yml get a read-only token.
#
# This job can write, and the fork wrote the artifact. So it checks nothing out and runs nothing
# from there: perfgate validates report.json and renders the comment itself.
name: perfgate comment

on:
  workflow_run:
    workflows: [perfgate]
    types: [completed]

concurrency:
  group: perfgate-comment-${{ github.event.workflow_run.head_sha }}

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      (github.event.workflow_run.head_repository.full_name != github.repository ||
      github.event.workflow_run.actor.login == 'dependabot[bot]')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: OWNER/perfgate@main
        with:
          command: comment
          # A hosted runner has no perfgate, nor its build's libraries. So name a wheel.
          package: https://github.com/OWNER/perfgate/releases/download/v0.1.0/perfgate_cuda-0.1.0-py3-none-manylinux_2_28_x86_64.whl
