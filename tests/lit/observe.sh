#!/bin/bash
# Builds a test with the wrapper, fails unless it behaves as under plain clang, both alone and
# under `tacit learn`, and in mode `show` prints its contracts.
#
# Usage: observe.sh learn|show PREFIX TEST [FLAG|SOURCE...] [--run ARG...] [--learn ARG...]
#                                          [--show ARG...]
# Leaves PREFIX.plain, PREFIX.exe, the output in PREFIX.out, and the profile in PREFIX.profile.
set -euo pipefail

mode=$1 prefix=$2 test=$3
shift 3

compile=() run=() learn=() show=()
[[ $test == *.test ]] || compile+=("$test")
list=compile
for argument in "$@"; do
  case $list:$argument in
    *:--run | *:--learn | *:--show) list=${argument#--} ;;
    compile:*) compile+=("$argument") ;;
    run:*) run+=("$argument") ;;
    learn:*) learn+=("$argument") ;;
    show:*) show+=("$argument") ;;
  esac
done

plain=(clang-19) wrapper=(tacit-cc) plain_arguments=()
for argument in "${compile[@]}"; do
  [[ $argument == *.cpp ]] && plain=(clang++-19 -std=c++20) wrapper=(tacit-c++ -std=c++20)
  [[ $argument == --tacit-* ]] || plain_arguments+=("$argument")
done
"${plain[@]}" "${plain_arguments[@]}" -o "$prefix.plain"
"${wrapper[@]}" "${compile[@]}" -o "$prefix.exe"

# Writes the command's output and then its status to FILE, and its errors to FILE.err.
capture() {
  local file=$1 status=0
  shift
  timeout --kill-after 5 300 "$@" </dev/null >"$file" 2>"$file.err" || status=$?
  echo "status $status" >>"$file"
}

capture "$prefix.expected" "$prefix.plain" "${run[@]}"
capture "$prefix.alone" "$prefix.exe" "${run[@]}"
diff -u "$prefix.expected" "$prefix.alone" >&2
diff -u "$prefix.expected.err" "$prefix.alone.err" >&2

rm -rf "$prefix.profile"
capture "$prefix.out" tacit learn --profile "$prefix.profile" "${learn[@]}" -- "$prefix.exe" "${run[@]}"
cat "$prefix.out.err" >&2
diff -u "$prefix.expected" "$prefix.out" >&2

if [[ $mode == show ]]; then tacit show --profile "$prefix.profile" "${show[@]}"; fi
