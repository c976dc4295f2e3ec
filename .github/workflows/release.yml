# Builds and checks the packages for a tag such as v0.1.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # ci/package needs this system's static libraries.
      image: debian:12
      options: --init
    steps:
      # Without git, the checkout would be no repository.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          # pip clones this checkout.
          fetch-depth: 0
          persist-credentials: false
      - run: git config --system --add safe.directory '*'
      - name: Check that the tag is the version in CMakeLists.txt
        run: grep -F "project(perfgate VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ci/package
      - run: ci/package-check --from-git
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: build/packages
          if-no-files-found: error

  # The job that may write runs none of the project's code.
  draft:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
