#!/usr/bin/env bash
# The processor time and the memory that `irpad check` takes for each pair of a corpus.
# usage: check.sh IRPAD [FOLDER], where FOLDER holds before.ll and after.ll at any depth
set -euo pipefail

irpad="$1" pairs="${2:-${IRPAD_PAIRS:?name a folder of pairs}}"
find "$pairs" -name before.ll -printf '%h\n' | sort | while read -r pair; do
  /usr/bin/time --quiet --format '%U %S %M' "$irpad" check "$pair/before.ll" "$pair/after.ll" 2>&1 >/dev/null | tail -n 1 || true
done | awk '{ print $1 + $2, $3 / 1024 }' | sort -n | awk '
  { seconds[NR] = $1; if ($2 > megabytes) megabytes = $2 }
  END {
    median = seconds[int((NR + 1) / 2)]
    printf "%d pairs: median %.2f s, slowest %.2f s, largest %d MB\n", NR, median, seconds[NR], megabytes
    exit !(NR > 0 && median <= 0.1 && seconds[NR] <= 10 && megabytes <= 1024)
  }'
