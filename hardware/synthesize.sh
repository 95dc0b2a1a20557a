#!/bin/bash
# Synthesizes the checker with exported ROMs to generic gates, as netlist.v, and prints their number.
# The ROMs stay memories, as they would on a chip.
# Usage: synthesize.sh FOLDER, which `tacit export --as rom -o FOLDER` wrote.
set -euo pipefail

hardware=$(realpath "$(dirname "$0")")
cd -- "${1:?name the folder that tacit export wrote}"

settings=
while read -r name value; do
  if [[ ! $name =~ ^[A-Z_]+$ || ! $value =~ ^[0-9]+$ ]]; then
    echo "$1/parameters.txt has a line that is not a name and a number" >&2
    exit 2
  fi
  settings+=" -set $name $value"
done <parameters.txt
yosys -q -f 'verilog -defer' "$hardware/tacit_checker.v" -p "
  chparam$settings tacit_checker
  synth -top tacit_checker -noshare -run :fine
  opt -fast -full
  techmap
  opt -fast
  check -assert
  select -assert-none t:*LATCH*
  write_verilog -noattr netlist.v
  tee -q -o synthesis.txt stat"
awk '/Number of cells/ { cells = $4 } /DFF/ { flops += $2 }
     END { print cells " cells, of which " flops " are flip-flops, and the two ROMs" }' synthesis.txt
