# shellcheck shell=bash
# mpirun, with its daemons on two nodes.

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent=$SOURCE/tests/clusters/on-node OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_orte_leave_session_attached=1 OMPI_MCA_hwloc_base_binding_policy=none

line=$(documented mpirun)
catches_slowdown node2 "$line"
grep -q 'slowest is rank 1 on node2' gate.log || fail "the slow node is not named"

suite "${line/perfgate node -- /}"
expect 3 "what mpirun starts cannot be measured" perfgate run s.toml

suite "${line/-x PERFGATE_RUN /}"
expect 3 'node[12] is no part of a run: PERFGATE_RUN is not set' perfgate run s.toml

suite "$line"
expect 3 'node2 \(task 1\), the part began but was never handed over' \
  gate_while_stuck node2 kill_node node2
expect_nothing_left
