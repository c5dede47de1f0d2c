#!/bin/sh
# Summarizes the logs in FOLDER on each HOST, and ranks them here. The host : is this machine.
# Usage: hosts.sh FOLDER HOST...
set -eu
folder=$1
shift
summaries=$(mktemp)
trap 'rm -f "$summaries"' EXIT
hosts=$(printf '%s,' "$@")
# A host that fails stops the run, since its replicas would be missed.
parallel --halt soon,fail=1 --onall --sshlogin "${hosts%,}" \
  'gclens fleet --summaries --host "$(hostname)"' ::: "$folder" >"$summaries"
gclens fleet --merge "$summaries"
