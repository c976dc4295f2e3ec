# shellcheck shell=bash
# What the steps of action.yml share.
set -euo pipefail

# annotate error|warning|notice TEXT...
annotate() {
  local text=${*:2}
  text=${text//%/%25}
  echo "::$1 title=perfgate::${text//[$'\r\n']/ }"
}

die() {
  annotate error "$@"
  exit 2
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# It is asked only if the checkout kept no credentials, and puts the token on no command line.
# shellcheck disable=SC2016
credential_helper='!f() { echo username=x-access-token; echo "password=$GITHUB_TOKEN"; }; f'

git_with_token() {
  GIT_TERMINAL_PROMPT=0 git -c credential.helper= \
    -c "credential.$GITHUB_SERVER_URL.helper=$credential_helper" "$@"
}

# Git hands its -c settings on to the programs that an alias starts, and so to their git.
perfgate_with_token() { git_with_token -c 'alias.perfgate-itself=!perfgate' perfgate-itself "$@"; }

# Fetches a commit unless the clone has it.
fetch_commit() {
  git cat-file -e "$1" 2>/dev/null && return
  local depth=()
  [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
  git_with_token fetch --quiet --no-tags --no-recurse-submodules "${depth[@]}" origin "$1"
}
