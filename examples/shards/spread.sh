#!/bin/bash
# Spreads a test suite over cores or machines with GNU parallel, and merges what they learn.
#
# Usage: spread.sh RUNS SHARDS PROFILE [PARALLEL_OPTION...]
#   RUNS     a file of shell commands, one a line, as for `tacit learn --each`
#   SHARDS   the number of parts to cut it into
#   PROFILE  the profile to add the results to
#
# Ends with status 1 if a test failed, after merging all the same, and 2 if a shard is lost.
set -euo pipefail

if (($# < 3)); then
  echo "usage: spread.sh RUNS SHARDS PROFILE [PARALLEL_OPTION...]" >&2
  exit 2
fi
runs=$1 shards=$2 profile=$3
shift 3

# A relative path, which means the same on a remote machine.
work=$(mktemp -d tacit-shards.XXXXXX)
trap 'rm -rf "$work"' EXIT
split --number="r/$shards" --elide-empty-files --additional-suffix=.runs "$runs" "$work/"
parts=("$work"/*.runs)

# Each part travels to its machine as a file, and its profile comes back as a folder.
status=0
parallel --will-cite --transferfile '{}' --return '{.}.tacit' "$@" \
  tacit learn -j 1 --profile '{.}.tacit' --each '{}' ::: "${parts[@]}" || status=1

tacit merge "${parts[@]/%.runs/.tacit}" --profile "$profile"
exit "$status"
