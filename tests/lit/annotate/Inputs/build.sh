#!/bin/sh
# build.sh SOURCE FLAG...
# Compiles SOURCE with gcc and clang, with and without assertions, and allows no warning.
# Runs the two builds that have assertions, and leaves them as SOURCE.gcc and SOURCE.clang.
set -eu
source=$1
shift
case $source in
*.c) gcc=gcc clang=clang-19 ;;
*) gcc=g++ clang=clang++-19 ;;
esac
set -- -Wall -Wextra -Wshadow -Wunused-macros -Werror "$source" "$@"
$gcc -fsyntax-only -DNDEBUG "$@"
$clang -fsyntax-only -DNDEBUG "$@"
$gcc -O2 "$@" -o "$source.gcc"
$clang -fsanitize=address,undefined -fno-sanitize-recover=all "$@" -o "$source.clang"
"$source.gcc"
ASAN_OPTIONS=detect_leaks=0 "$source.clang"
