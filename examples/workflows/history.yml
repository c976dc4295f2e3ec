# Gates and records each push to the default branch. Pull requests are then judged against its level.
#
# It is a workflow of its own, so that no pull request's job gets a token that can push. It has no
# concurrency group, which would drop the commits that wait.
name: perfgate history

on:
  push:
    branches: [main]

permissions:
  contents: write

jobs:
  record:
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/perfgate@main
        with:
          suites: suites/*.toml
