#!/bin/sh
# Usage: instead.sh WRAPPER COMPILER ARG...
# CMake can put a launcher before a target's compiler, but cannot give the target another compiler.
wrapper=$1
shift 2
exec "$wrapper" "$@"
