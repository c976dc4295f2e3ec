name: perfgate
description: Gate a pull request on GPU performance, and comment with what got slower and why

inputs:
  command:
    description: run, bless, merge (this run's shards), comment (in a workflow_run job) or history
    default: run
  suites:
    description: Suite files or globs, separated by spaces or lines
    default: perfgate.toml
  args:
    description: More flags for run or bless, such as --strict. Quotes group words; nothing expands
    default: ""
  reason:
    description: For bless, why the baselines change. It is stored with them
    default: ""
  shard:
    description: I/N, to run one part of the gate. A later job then merges them
    default: ""
  accept-label:
    description: Adding this label lets the baselines and budgets of the current commit count
    default: perfgate-accept
  history:
    description: The branch that records the default branch's runs. If it is empty, there is none
    default: perfgate-history
  artifact:
    description: The artifact's name. Each gate of a workflow needs its own
    default: perfgate
  package:
    description: What pip installs if perfgate is not on the PATH. By default, this action's source
    default: ""
  token:
    description: The token that comments. If it is empty, there is no comment
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The exit code of run, merge or bless
    value: ${{ steps.perfgate.outputs.exit-code }}
  folder:
    description: The folder with the reports, measurements and logs
    value: ${{ steps.prepare.outputs.folder }}
  gains:
    description: For history, the flags that have bless select the workloads with a lasting gain
    value: ${{ steps.perfgate.outputs.gains }}

# The variable GITHUB_ACTION_PATH is right in a container, and the context github.action_path is not.
runs:
  using: composite
  steps:
    - name: Prepare
      id: prepare
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_HISTORY: ${{ inputs.history }}
        ACTION_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: '"$GITHUB_ACTION_PATH/action/prepare"'

    - name: Install perfgate
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/action/install"'

    - name: Fetch the base
      id: base
      if: inputs.command == 'run' && github.event_name == 'pull_request'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_HISTORY: ${{ inputs.history }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-base" && "$GITHUB_ACTION_PATH/action/fetch-history"'

    - name: Fetch the history
      id: history
      if: steps.prepare.outputs.records == 'true' || inputs.command == 'history'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_HISTORY: ${{ inputs.history }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-history"'

    - name: Fetch the blessed commits
      if: inputs.command == 'run'
      shell: bash
      env:
        BASE_REF: ${{ steps.base.outputs.ref }}
        GITHUB_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-blessed"'

    - name: Download the shards
      if: inputs.command == 'merge'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.artifact }}-shard-*
        merge-multiple: true
        path: ${{ steps.prepare.outputs.shards }}

    - name: Download the report
      if: inputs.command == 'comment'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.artifact }}
        merge-multiple: true
        path: ${{ steps.prepare.outputs.folder }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ github.token }}

    - name: Run perfgate
      id: perfgate
      if: inputs.command != 'comment'
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SUITES: ${{ inputs.suites }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REASON: ${{ inputs.reason }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        # A label that was already on may have been meant for an earlier commit.
        ACTION_ACCEPTED: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.accept-label }}
        ACTION_BASE: ${{ steps.base.outputs.ref }}
        ACTION_HISTORY: ${{ steps.base.outputs.history || steps.history.outputs.history }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
        ACTION_SHARDS: ${{ steps.prepare.outputs.shards }}
      run: '"$GITHUB_ACTION_PATH/action/perform"'

    - name: Record the run
      if: steps.prepare.outputs.records == 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_HISTORY: ${{ inputs.history }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/action/record"'

    - name: Upload the output
      if: inputs.command != 'comment'
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.upload }}
        overwrite: true

    - name: Comment
      if: steps.prepare.outputs.comments == 'true' && inputs.token != ''
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/action/comment"'

    - name: End with the exit code
      if: inputs.command != 'comment'
      shell: bash
      env:
        ACTION_EXIT_CODE: ${{ steps.perfgate.outputs.exit-code }}
      run: exit "$ACTION_EXIT_CODE"
