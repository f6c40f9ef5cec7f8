#!/bin/bash
# Usage: rerun.sh [OLD_BIN NEW_BIN]
# Runs one command with two toolchains, and shows how they differ. Each argument is the folder that
# holds a toolchain's programs. ROUNDS and LIMIT (CPU seconds for one run) may be set.
set -u
export LC_ALL=C
old_bin='' new_bin='' metric='' inputs='' guard='' command=() extra=()
# SETTINGS

[ $# -eq 0 ] || [ $# -eq 2 ] || { echo "usage: $0 [OLD_BIN NEW_BIN]" >&2; exit 2; }
for folder in "${1:-$old_bin}" "${2:-$new_bin}"; do
  [ -d "$folder" ] || { echo "there is no $folder; usage: $0 OLD_BIN NEW_BIN" >&2; exit 2; }
done
old_bin=$(realpath "${1:-$old_bin}") new_bin=$(realpath "${2:-$new_bin}")
cd "$(dirname "$(realpath "$0")")" && cd "$inputs" || exit 2
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT

# start SIDE BIN [PREFIX...] becomes the command. What it prints goes to the side's log.
start() {
  local side=$1 bin=$2 words=("${command[@]}" "${extra[@]}")
  shift 2
  words=("${words[@]//'{bin}'/"$bin"}")
  # For an imported case, where ltowatch is installed: denies all writes outside $work.
  [ ! -x "$guard" ] || words=("$guard" confine "$work" / -- "${words[@]}")
  ulimit -t "${LIMIT:-600}"
  exec "$@" "${words[@]//'{out}'/"$work/$side.out"}" >"$work/$side.log" 2>&1
}

run() {
  (start "$@")
}

# Prints the peak resident size in MB. The kernel keeps it, so looking now and then is enough.
watch_memory() {
  local pid peak=0 key kilobytes
  start "$@" &
  pid=$!
  while [ -e "/proc/$pid" ]; do
    while read -r key kilobytes _; do
      [ "$key" = VmHWM: ] && [ "$kilobytes" -gt "$peak" ] && peak=$kilobytes
    done <"/proc/$pid/status"
    sleep 0.005
  done 2>/dev/null
  echo $((peak * 1024 / 1000000))
  wait "$pid"
}

# measure SIDE BIN [PREFIX...] leaves the figures to be added up in the side's file.
measure() {
  case $metric in
  memory) watch_memory "$@" ;;
  wall) { TIMEFORMAT=%R && time run "$@"; } 2>&1 ;;
  *) { TIMEFORMAT='%U %S' && time run "$@"; } 2>&1 ;;
  esac >"$work/$1.figures" && return
  echo "the $1 toolchain failed, or ran into the limit of ${LIMIT:-600} s:" >&2
  tail -n 20 "$work/$1.log" >&2
  return 1
}

# Started together on one core, both sides meet the same noise.
measure_at_once() {
  local pin=(taskset -c "$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)")
  measure old "$old_bin" "${pin[@]}" &
  measure new "$new_bin" "${pin[@]}"
  local status=$?
  wait $! && return $status
}

case $metric in
cpu | wall | memory) ;;
*)
  run old "$old_bin"
  run new "$new_bin"
  echo "$metric is counted from what the tool prints, which differs so:"
  diff -u --label old --label new "$work/old.log" "$work/new.log"
  exit 0
  ;;
esac

for _ in $(seq "${ROUNDS:-3}"); do
  if [ "$metric" = cpu ]; then
    measure_at_once
  else
    measure old "$old_bin" && measure new "$new_bin"
  fi || exit 1
  awk -v metric="$metric" '{ side[++n] = $1 + $2 } END {
    unit = metric == "memory" ? "MB" : "s"
    printf "%s: old %g %s, new %g %s, ratio %.3f\n", metric, side[1], unit, side[2], unit,
      side[2] / (side[1] ? side[1] : 0.001) }' "$work/old.figures" "$work/new.figures"
done
