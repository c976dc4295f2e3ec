# shellcheck shell=bash
# An image that is empty but for this machine's programs, which are mounted into it.

# The containers get no cgroups, but crun runs only where it sees one version of them. This mount is
# in the test's own namespace.
mount -t cgroup2 -o ro none /sys/fs/cgroup

empty_root
export CONTAINERS_CONF=$PWD/containers.conf CONTAINERS_STORAGE_CONF=$PWD/storage.conf
cat >"$CONTAINERS_CONF" <<END
[containers]
cgroups = "disabled"
default_ulimits = []
netns = "none"
utsns = "host"
volumes = ["/usr:/usr:ro"]
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
runtime = "crun"
tmp_dir = "/tmp/podman"
END
cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "vfs"
graphroot = "/tmp/images"
runroot = "/tmp/containers"
END
tar -C root -c . | podman import --quiet - image &>import.log

line=$(documented podman)
catches_slowdown "$(hostname)" "$line"

suite "${line/\/perfgate\/bin\/perfgate node -- /}"
expect 3 "what podman starts cannot be measured" perfgate run s.toml

# Nothing passes a signal on to this container, as with a daemon's whose client is killed.
suite "${line/--rm/--rm --sig-proxy=false}"
expect 143 '' gate_while_stuck "$(hostname)" cancel_gate
expect_nothing_left
