# Once a week, opens a pull request that blesses the gains that have lasted on the default branch.
#
# Let Actions create pull requests in the repository's settings. Adding the label that accepts the
# change starts its gate, which a push with the job's token does not.
name: perfgate gains

on:
  schedule:
    - cron: 17 4 * * 1
  workflow_dispatch:

concurrency:
  group: perfgate-gains

permissions:
  contents: read

jobs:
  measure:
    runs-on: [self-hosted, gpu]
    timeout-minutes: 120
    outputs:
      gains: ${{ steps.history.outputs.gains }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/perfgate@main
        id: history
        with:
          command: history
          artifact: perfgate-history
      - uses: OWNER/perfgate@main
        if: steps.history.outputs.gains != ''
        with:
          command: bless
          suites: suites/*.toml
          args: ${{ steps.history.outputs.gains }}
          reason: a gain that has lasted
      - uses: actions/upload-artifact@v6
        if: steps.history.outputs.gains != ''
        with:
          name: baselines
          path: baselines
          overwrite: true

  # The job that can push runs none of the project's code.
  propose:
    needs: measure
    if: needs.measure.outputs.gains != ''
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: baselines
          path: baselines
      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: perfgate-gains
          TITLE: Bless the gains that have lasted
        run: |
          git add baselines
          git -c user.name=perfgate -c user.email=perfgate@invalid commit --message "$TITLE"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [[ -z $(gh pr list --head "$BRANCH" --json number --jq '.[].number') ]]; then
            gh pr create --head "$BRANCH" --title "$TITLE" \
              --body "These baselines keep the gains from creeping away. Their first lines show what changed."
          fi
