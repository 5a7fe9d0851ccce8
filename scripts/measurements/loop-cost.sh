#!/usr/bin/env bash
# Instructions for each 8-byte write in rocecheck's bandwidth loop and in ib_write_bw's, on a device that does nothing.
# Each figure is the slope between two message counts, which removes the set-up. The device's own code is left out.
# Target: a quarter of perftest's, and no more than its count in batches.
set -euo pipefail
CMAKE_FLAGS=-DBUILD_TESTING=ON scripts/build loop_cost
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -O2 -shared -fPIC tests/loop_cost/nullverbs.c -o "$work/nullverbs.so"
few=32000
# perftest times the processor's clock by spinning, which varies by a million instructions. This many drown that.
added_single=1600000
added_batched=32000000

profiled() {
  LD_PRELOAD=$work/nullverbs.so timeout 300 valgrind --tool=callgrind --callgrind-out-file="$work/profile" \
    --compress-strings=no --compress-pos=no "$@"
}

# Usage: run_NAME MESSAGES BATCH
run_rocecheck() { profiled "$BUILD_DIR/tests/loop_cost" "$1" "$2"; }

run_perftest() {
  local port=$((20000 + RANDOM % 10000))
  local command=(ib_write_bw -d null0 -x 0 -F -s 8 -N --use_old_post_send -n "$1" -p "$port")
  (($2 == 1)) || command+=(-l "$2" -Q "$2")
  LD_PRELOAD=$work/nullverbs.so timeout 300 "${command[@]}" &
  until [[ -n $(ss -Hltn "sport = $port") ]]; do
    kill -0 $! || return
    sleep 0.1
  done
  profiled "${command[@]}" 127.0.0.1 && wait $!
}

# Usage: instructions NAME MESSAGES BATCH. The line after `calls=` repeats the cost of the function that is called.
instructions() {
  "run_$1" "$2" "$3" >"$work/log" 2>&1 || {
    cat "$work/log" >&2
    return 1
  }
  awk '/^ob=/ {device = /nullverbs/} /^calls=/ {getline; next} /^[0-9]/ && !device {sum += $2}
    END {printf "%.0f\n", sum}' "$work/profile"
}

for name in rocecheck perftest; do
  instructions "$name" "$few" 1
  instructions "$name" $((few + added_single)) 1
  instructions "$name" "$few" 32
  instructions "$name" $((few + added_batched)) 32
done >"$work/counts"
jq -cs --argjson single "$added_single" --argjson batched "$added_batched" '
  def slope(at; added): (.[at + 1] - .[at]) / added * 100 | round / 100;
  def both(at): {single: slope(at; $single), batched: slope(at + 2; $batched)};
  {rocecheck: both(0), perftest: both(4)}' "$work/counts"
