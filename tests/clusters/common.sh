# shellcheck shell=bash
# What the tests of ci/cluster-test share. Each runs in an empty folder that all nodes can see.

fail() {
  echo "FAILED: $*" >&2
  tail -n 5 ./*.log perfgate-out/logs/*/*/* >&2
  cat gate.log >&2
  exit 1
}

# await WHAT COMMAND...: waits until the command succeeds.
await() {
  local what=$1 deadline=$((SECONDS + 60))
  shift
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "waited in vain for $what"
    sleep 0.1
  done
}

# The first line of the manual that starts so, less the flags that need a GPU.
documented() {
  grep -m 1 "^$1 " "$SOURCE/docs/clusters.md" | sed -E 's/ (--nv|--device [^ ]+)//'
}

# suite COMMAND [KEYS]
suite() {
  cp "$SOURCE/tests/clusters/train.py" .
  rm -f slow-* stuck-* started-*
  cat >s.toml <<END
[[workload]]
name = "train"
source = "host"
command = '$1'
runs = { min = 3, max = 6 }
locate = false
budgets.cpu_time = { min = "300 ms", max_increase = "50%" }
budgets.peak_rss = { min = "50 MB", max = "100 MB" }
${2:-}
END
}

# expect STATUS TEXT COMMAND...
expect() {
  local wanted=$1 text=$2 status=0
  shift 2
  "$@" >gate.log 2>&1 || status=$?
  ((status == wanted)) || fail "'$*' exited with $status, not $wanted"
  tr -s ' \n' ' ' <gate.log | grep -qE "$text" || fail "'$*' did not say: $text"
}

is_training() { pgrep -f '^[^ ]*python3 train.py'; }

expect_nothing_left() {
  ! is_training || fail "a program was left running"
  ! compgen -G 'perfgate-out/.perfgate-run-*' || fail "a run's folder was left"
}

# catches_slowdown HOST COMMAND
catches_slowdown() {
  suite "$2"
  expect 0 'train' perfgate bless s.toml
  expect 0 'PASSED' perfgate run s.toml
  touch "slow-$1"
  expect 1 'regressed.*cpu_time' perfgate run s.toml
}

# gate_while_stuck HOST ACTION...: does that to a gate once its program is stuck on the host.
gate_while_stuck() {
  local host=$1
  shift
  touch "stuck-$host"
  perfgate run s.toml &
  gate=$!
  await "the program on $host" test -e "started-$host"
  "$@"
  wait "$gate"
}

cancel_gate() { kill -TERM "$gate"; }

# With everything on it, its daemons too.
kill_node() { kill -KILL "$(cat "$1.pid")"; }

# Makes the folder root, which needs only /usr to be a container's.
empty_root() {
  mkdir -p root/{etc,tmp,usr}
  for folder in bin lib lib64; do
    ln -s usr/$folder root/$folder
  done
}
