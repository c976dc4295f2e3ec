# shellcheck shell=bash
# Two slurmd and a slurmctld.

mkdir -m 755 munge state
mungekey --create --keyfile munge/key
munged --foreground --force --key-file munge/key --socket "$PWD/munge/socket" \
  --pid-file munge/pid --seed-file munge/seed &>munge.log &
export SLURM_CONF=$PWD/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge/socket
StateSaveLocation=$PWD/state
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=/tmp/slurmd.pid
SlurmdSpoolDir=/tmp/slurmd
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectType=select/cons_tres
NodeName=node1 NodeAddr=127.0.0.1 Port=7001 CPUs=4
NodeName=node2 NodeAddr=127.0.0.1 Port=7002 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END
await munged test -S munge/socket
slurmctld -D &>slurmctld.log &
for node in node1 node2; do
  "$SOURCE/tests/clusters/on-node" $node "SLURM_CONF=$SLURM_CONF slurmd -D" &>$node.log &
  disown
done
are_idle() { [[ $(sinfo --noheader --states idle --format %D) == 2 ]]; }
await "both nodes" are_idle

line=$(documented srun)
catches_slowdown node2 "$line"
grep -q 'slowest is rank 1 on node2' gate.log || fail "the slow node is not named"

# Two tasks a node.
suite "${line/-N 2/-N 2 -n 4}"
sed -i 's/300 ms.*/1200 ms" }/; s/^runs.*/runs = 1/' s.toml
expect 0 'PASSED' perfgate run s.toml

suite "${line/perfgate node -- /}"
expect 3 "what srun starts cannot be measured" perfgate run s.toml

suite "$line"
expect 143 '' gate_while_stuck node2 cancel_gate
expect_nothing_left

# srun would wait minutes for it.
suite "$line"
expect 3 'on node2 \(task 1\), the part began but was never handed over' \
  gate_while_stuck node2 kill_node node2
expect_nothing_left
