# Everything that a change must pass. It needs no GPU.
name: CI

on:
  pull_request:
  push:
    branches: [main]

concurrency:
  group: ci-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # ci/package needs this system's static libraries.
      image: debian:12
      # Tests kill process trees, whose orphans need an init. The leak check uses ptrace, and
      # ci/cluster-test makes namespaces and mounts.
      options: --init --privileged
    steps:
      # Without git, the checkout would be no repository.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        with:
          name: manual
          path: build/site
