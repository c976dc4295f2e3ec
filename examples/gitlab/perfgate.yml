# Gates each merge request on a GPU runner that has perfgate on its PATH. Copy this file into your
# project and `include` it. For the comment, define GITLAB_TOKEN: a masked access token with the
# scope `api`.
perfgate:
  tags: [gpu]
  interruptible: true
  resource_group: perfgate-$CI_MERGE_REQUEST_IID
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PERFGATE_SUITES: suites/*.toml
    PERFGATE_ACCEPT_LABEL: perfgate-accept
  script:
    # The commit that this pipeline builds on. Only one for merged results sets the first variable.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git cat-file -e "$base" || git fetch --quiet --depth=1 origin "$base"
    - git update-ref "refs/base/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" "$base"
    # The commits of its baselines, which a gate on another machine measures.
    - |
      for blessed in $(git grep -h -A1 '^  "revision": {$' "$base" -- '*.json' | grep -oE '[0-9a-f]{40,64}' | sort -u); do
        git cat-file -e "$blessed" || git fetch --quiet --depth=1 origin "$blessed" || true
      done
    - |
      case ",$CI_MERGE_REQUEST_LABELS," in
        *",$PERFGATE_ACCEPT_LABEL,"*) accept=--accept-changes ;;
        *) accept= ;;
      esac
    - perfgate history fetch
    - >-
      perfgate run $PERFGATE_SUITES --baselines-from "base/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      --history refs/remotes/origin/perfgate-history $accept
  # This runs whatever the verdict, and cannot change it.
  after_script:
    - if [ -n "$GITLAB_TOKEN" ]; then perfgate comment perfgate-out/report.json; fi
  artifacts:
    when: always
    paths: [perfgate-out/]
    reports:
      junit: perfgate-out/junit.xml
      codequality: perfgate-out/perfgate-code-quality.json

# Gates and records the default branch, so that merge requests are judged against its level. Turn on
# "Allow Git push requests to the repository" in the settings of CI/CD, under job token permissions.
perfgate-history:
  extends: perfgate
  interruptible: false
  resource_group: perfgate-$CI_COMMIT_SHA
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - perfgate history fetch
    - perfgate run $PERFGATE_SUITES --history refs/remotes/origin/perfgate-history --branch HEAD
  after_script:
    - perfgate history add --push --branch HEAD

# GitLab shows a merge request's Code Quality report only if its target branch has one too.
perfgate-target-report:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs: []
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > perfgate-code-quality.json
  artifacts:
    expire_in: never
    reports:
      codequality: perfgate-code-quality.json
