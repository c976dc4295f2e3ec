name: perfgate
description: Gate a pull request on GPU performance, and comment with what got slower and why

inputs:
  command:
    description: >-
      run; plan, which says whether a run has anything to measure; bless; merge, for this run's
      shards; comment, in a workflow_run job; or history, for the dashboard as index.html
    default: run
  suites:
    description: Suite files or globs, separated by spaces or lines. Quotes group words
    default: perfgate.toml
  args:
    description: More flags for the command, such as --strict. Quotes group words; nothing expands
    default: ""
  reason:
    description: For bless, why the baselines change. It is stored with them
    default: ""
  shard:
    description: I/N, to run one part of the gate. It does not comment; a later job merges the parts
    default: ""
  skip:
    description: Whether a change skips the workloads whose paths it does not touch, true or false
    default: "true"
  accept-label:
    description: Adding this label lets the current commit's baselines and budgets count; empty for none
    default: perfgate-accept
  history:
    description: The branch that records the default branch's runs. If it is empty, there is none
    default: perfgate-history
  artifact:
    description: >-
      Names the artifact, and the gate in the comment. Each gate needs its own, such as
      perfgate-h100. A comment job posts all that are named this, or this and a dash and more
    default: perfgate
  package:
    description: >-
      What pip installs if perfgate is not on the PATH, as a wheel's path or URL, or a git URL. By
      default each job compiles this action's source, which takes minutes, PyPI and the build's apt
      packages
    default: ""
  token:
    description: The token that comments. If it is empty, there is no comment
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The exit code of run, merge or bless
    value: ${{ steps.perfgate.outputs.exit-code }}
  folder:
    description: The folder with the reports, measurements and logs. It lies outside the checkout
    value: ${{ steps.prepare.outputs.folder }}
  measures:
    description: For plan, false if the change lets every workload be skipped, and otherwise true
    value: ${{ steps.perfgate.outputs.measures }}
  gains:
    description: For history, the flags that have bless select the workloads with a lasting gain
    value: ${{ steps.perfgate.outputs.gains }}

# After an edit, run action/enterprise/generate.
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
        INPUT_SKIP: ${{ inputs.skip }}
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
      if: steps.prepare.outputs.has-base == 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        # A label that was already on may have been meant for an earlier commit.
        ACTION_LABELLED: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.accept-label }}
        ACTION_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        ACTION_QUEUE_BRANCH: ${{ github.event.merge_group.base_ref }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-base"'

    - name: Fetch the history
      id: history
      if: steps.prepare.outputs.reads-history == 'true'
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

    - name: Download the reports
      if: inputs.command == 'comment'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        ACTION_RUN: ${{ github.event.workflow_run.id }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/action/fetch-reports"'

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
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        ACTION_ACCEPTED: ${{ steps.base.outputs.accepted }}
        ACTION_BASE: ${{ steps.base.outputs.ref }}
        ACTION_SINCE: ${{ steps.base.outputs.since }}
        ACTION_HISTORY: ${{ steps.history.outputs.history }}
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
      if: inputs.command != 'comment' && inputs.command != 'plan'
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
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/action/comment"'

    - name: End with the exit code
      if: inputs.command != 'comment'
      shell: bash
      env:
        ACTION_EXIT_CODE: ${{ steps.perfgate.outputs.exit-code }}
      run: exit "$ACTION_EXIT_CODE"
