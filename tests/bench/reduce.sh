#!/usr/bin/env bash
# Reduces Csmith programs with `irpad reduce` and with llvm-reduce. Fails if irpad's result is the
# larger, or if with its built-in condition it is not 10 times sooner. LLVM names the folder of
# LLVM's tools, and CSMITH_INCLUDE the folder of csmith.h.
set -euo pipefail
export LC_ALL=C

IRPAD="$(realpath "${1:?usage: reduce.sh IRPAD [SEED...]}")"
export IRPAD LLVM="${LLVM:?run this with ./dev bench}"
readonly CSMITH_INCLUDE="${CSMITH_INCLUDE:-/usr/include/csmith}"
# With Csmith 2.3.0 these have packed bit-fields, which clang reads as integers of odd widths.
seeds=("${@:2}")
((${#seeds[@]})) || seeds=(30 35 26)

die() { echo "bench: $*" >&2 && exit 1; }
for tool in csmith "$LLVM"/{clang,opt,llvm-reduce}; do
  command -v "$tool" >/dev/null || die "there is no $tool"
done

folder="$(mktemp -d)"
trap 'rm -rf "$folder"' EXIT
cd "$folder"

cat >finding <<'TEST'
#!/bin/sh
"$IRPAD" opt -passes='igc-verify<strict>' -disable-output "$1" 2>&1 | grep -q integer-width
TEST
cat >shift <<'TEST'
#!/bin/sh
"$LLVM/opt" -S -passes='sroa,instcombine<no-verify-fixpoint>' "$1" | grep -q ' = lshr '
TEST
chmod +x finding shift

# Processor time, with that of all children.
seconds() {
  local TIMEFORMAT='%U %S' times
  times="$({ time "$@" &>log; } 2>&1)" || die "$1 failed: $(tail -n 3 log)"
  awk '{ print $1 + $2 }' <<<"$times"
}

# Instructions and bytes, through one printer.
size() {
  "$IRPAD" opt "$1" | awk '/^  [%a-z]/ { count++ } { bytes += length + 1 } END { print count + 0, bytes }'
}

# compare SEED TEST LEAST_SPEED_UP IRPAD_ARG...
compare() {
  local ours theirs
  ours="$(seconds "$IRPAD" reduce input.ll "${@:4}" -o ours.ll)" || exit
  theirs="$(seconds "$LLVM/llvm-reduce" input.ll --test="./$2" -o theirs.ll)" || exit
  "./$2" ours.ll || die "irpad's result for seed $1 does not pass the test '$2'"
  echo "$1 $2 $(size input.ll) $(size ours.ll) $ours $(size theirs.ll) $theirs" | awk -v least="$3" '{
    printf "%4d %-8s %5d %7d %6d %4d %6.2f s %6d %4d %6.2f s %7.1fx\n", $1, $2, $3, $4, $5, $6, $7,
      $8, $9, $10, $10 / $7
    exit $5 > $8 || $6 > $9 || $10 < least * $7
  }'
}

falls_short=0
printf '%-13s %13s %20s %20s %8s\n' 'seed test' input irpad llvm-reduce speed-up
for seed in "${seeds[@]}"; do
  csmith --seed "$seed" --no-argc --max-funcs 2 |
    "$LLVM/clang" -xc - -w -I"$CSMITH_INCLUDE" -Xclang -disable-O0-optnone -S -emit-llvm -o input.ll
  compare "$seed" finding 10 -passes='igc-verify<strict>' --error integer-width || falls_short=1
  compare "$seed" shift 0 --test ./shift || falls_short=1
done
exit "$falls_short"
