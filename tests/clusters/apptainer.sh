# shellcheck shell=bash
# An image that is empty but for this machine's programs, which are mounted into it. Debian has no
# Apptainer, so this test takes one from PATH.

empty_root
export APPTAINER_BIND=/usr:/usr:ro

# As on a cluster, the gate is an ordinary user's.
chown -R nobody .
perfgate() { HOME=$PWD setpriv --reuid nobody --regid nogroup --clear-groups perfgate "$@"; }

# A folder serves as an image without FUSE.
line=$(documented apptainer)
catches_slowdown "$(hostname)" "${line/image.sif/root}"
