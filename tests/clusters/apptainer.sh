# shellcheck shell=bash
# An image that is empty but for this machine's programs, which are mounted into it. Debian has no
# Apptainer, so this test takes one from PATH.

empty_root
apptainer build image.sif root &>build.log
export APPTAINER_BIND=/usr:/usr:ro

catches_slowdown "$(hostname)" "$(documented apptainer)"
