#!/bin/bash
# Learns and shows the ring buffer's contracts. Usage: demo.sh WORK_FOLDER, with Tacit on PATH.
set -euo pipefail

example=$(realpath "$(dirname "$0")")
mkdir -p "${1:?name a folder to work in}"
cd "$1"
rm -rf build
cp "$example"/{CMakeLists.txt,*.c,*.h} .

announce() {
  echo "\$ $*" >&2
  "$@"
}

announce cmake -B build -G Ninja -DCMAKE_C_COMPILER=tacit-cc -DCMAKE_C_FLAGS=--tacit-skip='*_test.c' >/dev/null
announce cmake --build build >/dev/null
announce tacit learn --fresh --ctest build
announce tacit show
