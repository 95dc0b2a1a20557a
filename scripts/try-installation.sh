#!/bin/bash
# Learns, shows, checks and reports with nothing but the installation in PREFIX and the system.
# Usage: try-installation.sh PREFIX
set -euo pipefail

prefix=$(realpath "${1:?name the prefix of an installation}")
export PATH="$prefix/bin:/usr/bin:/bin"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$prefix"/share/doc/tacit/examples/ring/*.[ch] .
set -x

build() {
  tacit-cc -shared -fPIC ring.c -o libring.so
  tacit-cc ring_test.c ./libring.so -o ring_test
}

tacit doctor
build
tacit learn -- ./ring_test
tacit show ring_push | grep -F 'r->count == old(r->count) + 1'
tacit save
tacit check -- ./ring_test

sed -i 's/if (r->count == 0) return -1;/if (r->count == 0) return *out = -1;/' ring.c
build
status=0
tacit check -- ./ring_test || status=$?
test "$status" = 1
tacit report -o report.html
grep -qF '"actual":"*out == -1"' report.html
