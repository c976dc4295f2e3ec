# Publishes the history on GitHub Pages after each recorded push. Set the Pages source to "GitHub
# Actions". The page has the names of kernels and the subjects of commits, and may be public.
name: perfgate dashboard

on:
  workflow_run:
    workflows: [perfgate history]
    types: [completed]

concurrency:
  group: perfgate-dashboard

permissions:
  contents: read

jobs:
  draw:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/perfgate@main
        id: history
        with:
          command: history
          # A hosted runner has no perfgate, nor its build's libraries. So name a wheel.
          package: https://github.com/OWNER/perfgate/releases/download/v0.1.0/perfgate_cuda-0.1.0-py3-none-manylinux_2_28_x86_64.whl
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ steps.history.outputs.folder }}

  publish:
    needs: draw
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: github-pages
    permissions:
      pages: write
      id-token: write
    steps:
      - uses: actions/deploy-pages@v4
