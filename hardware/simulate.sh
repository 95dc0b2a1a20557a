#!/bin/bash
# Runs the checker on an exported stream, and compares its verdicts with those of the software.
# Usage: simulate.sh FOLDER, which `tacit export --as rom -o FOLDER RUNS` wrote.
set -euo pipefail

hardware=$(realpath "$(dirname "$0")")
cd -- "${1:?name the folder that tacit export wrote}"
if [[ ! -f stream.hex ]]; then
  echo "$1 has no stream.hex; give 'tacit export --as rom' a command to run" >&2
  exit 2
fi

parameters=()
while read -r name value; do parameters+=("-Ptacit_testbench.$name=$value"); done <parameters.txt
iverilog -g2005 -o simulation.vvp "${parameters[@]}" "$hardware"/tacit_{testbench,checker}.v
vvp -N simulation.vvp

if ! cmp -s verdicts.txt simulated.txt; then
  echo "the verdicts differ (row, invariant; < software, > hardware):"
  diff verdicts.txt simulated.txt | grep '^[<>]' | head -n 20 || true
  exit 1
fi
echo "the same verdict as the software on every row"
