# Gates each merge request on a GPU runner that has perfgate on its PATH. Copy this file into your
# project and `include` it. For the comment, define GITLAB_TOKEN: a masked access token with the
# scope `api`.
#
# Every job here is in the stage `.post`, for which alone GitLab starts no pipeline. So they join the
# pipelines that your own jobs are in, of branches or of merge requests. A pipeline of their own
# would decide the merge in place of your tests. To start sooner, add `needs`, and keep the stage.
perfgate:
  stage: .post
  tags: [gpu]
  interruptible: true
  resource_group: perfgate-$CI_COMMIT_REF_SLUG
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
    # Opening a merge request starts no new pipeline of its branch.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  variables:
    PERFGATE_SUITES: suites/*.toml
    PERFGATE_ACCEPT_LABEL: perfgate-accept
  script:
    # The commit that this pipeline builds on, and whether the change is accepted.
    - |
      request_target= request_base= request_labelled= terms=
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then
        request_target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
        # Merged results and merge trains set the first. In a train, it is the entry ahead.
        request_base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
        case ",$CI_MERGE_REQUEST_LABELS," in *",$PERFGATE_ACCEPT_LABEL,"*) request_labelled=true ;; esac
      else
        request=$(perfgate request "--label=$PERFGATE_ACCEPT_LABEL") ||
          echo "Going on without the merge request's target branch and labels. Define GITLAB_TOKEN."
        eval "$request"
        # A protected branch with no merge request, such as a release's, keeps its own terms.
        if [ -z "$request_target" ] && [ "$CI_COMMIT_REF_PROTECTED,$CI_OPEN_MERGE_REQUESTS" != true, ]; then
          request_target=$CI_DEFAULT_BRANCH
        fi
      fi
    - |
      if [ -n "$request_target" ] && [ -z "$request_base" ]; then
        for depth in 100 10000 2147483647; do
          [ "$(git rev-parse --is-shallow-repository)" = true ] || depth=
          git fetch --quiet --no-tags ${depth:+--depth=$depth} origin "$CI_COMMIT_SHA" \
            "+refs/heads/$request_target:refs/remotes/origin/$request_target"
          if request_base=$(git merge-base HEAD "refs/remotes/origin/$request_target"); then break; fi
        done
      fi
    - |
      if [ -n "$request_target" ]; then
        git cat-file -e "$request_base" || git fetch --quiet --depth=1 origin "$request_base"
        git update-ref "refs/base/$request_target" "$request_base"
        terms="--baselines-from base/$request_target"
        # A fork's default branch may be its own base, and is not thereby unchanged.
        if [ "$request_base" != "$CI_COMMIT_SHA" ]; then terms="$terms --changed-since base/$request_target"; fi
        if [ "$request_labelled" = true ]; then terms="$terms --accept-changes"; fi
        perfgate history fetch
        terms="$terms --history refs/remotes/origin/perfgate-history"
      fi
    # The commits of the baselines, which a gate on another machine measures.
    - |
      for blessed in $(git grep -h -A1 '^  "revision": {$' $request_base HEAD -- '*.json' | grep -oE '[0-9a-f]{40,64}' | sort -u); do
        git cat-file -e "$blessed" || git fetch --quiet --depth=1 origin "$blessed" || true
      done
    - perfgate run $PERFGATE_SUITES $terms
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
  stage: .post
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
