#!/usr/bin/env bash
# Times `irpad run` against LLVM's interpreter on each program in this folder, and fails if irpad
# is the slower on any. A program's exit status is its checksum.
set -euo pipefail
export LC_ALL=C

readonly IRPAD="${1:?usage: interpreter.sh IRPAD}"
readonly LLI="${LLVM:?run this with ./dev bench}/lli"
readonly RUNS=5

# The least processor time of several runs, in seconds.
seconds() {
  local TIMEFORMAT='%U %S'
  for _ in $(seq "$RUNS"); do { time "$@" || true; } 2>&1; done |
    awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

status() { "$@" && echo 0 || echo $?; }
die() { echo "bench: $*" >&2 && exit 1; }

command -v "$LLI" >/dev/null || die "there is no $LLI"
is_slower=0
printf '%-14s %8s %8s %9s\n' program irpad lli speed-up
for program in "$(dirname "$0")"/*.ll; do
  ours=("$IRPAD" run "$program")
  theirs=("$LLI" -force-interpreter "$program")
  [[ "$(status "${ours[@]}")" == "$(status "${theirs[@]}")" ]] || die "the two disagree on $program"
  awk -v name="${program##*/}" -v ours="$(seconds "${ours[@]}")" -v theirs="$(seconds "${theirs[@]}")" \
    'BEGIN { printf "%-14s %6.2f s %6.2f s %8.1fx\n", name, ours, theirs, theirs / ours; exit ours > theirs }' ||
    is_slower=1
done
exit "$is_slower"
