#!/usr/bin/env bash
# The time of a full check of 128 Soft-RoCE devices against that of 13, in one lab guest.
# Target: at most 12 times as long.
set -euo pipefail
[[ -n ${LAB_GUESTS:-} ]] || exec tests/lab/run 1 "$0"
# shellcheck source=scripts/measurements/lib/timing.sh
source scripts/measurements/lib/timing.sh

# Usage: add_devices FIRST LAST
add_devices() {
  local n
  for ((n = $1; n <= $2; n++)); do
    echo "link add rail$n up mtu 9000 type dummy"
    echo "address add 198.18.$n.1/24 dev rail$n"
  done | ip -batch -
  for ((n = $1; n <= $2; n++)); do echo "link add rxe$n type rxe netdev rail$n"; done | rdma -b -
}

# Usage: check_time DEVICES
check_time() {
  local times=()
  rocecheck check --format json | jq -e --argjson n "$1" '.inventory | (.devices | length) == $n and .stalled == []' >/dev/null
  for _ in {1..5}; do times+=("$(milliseconds rocecheck check)"); done
  median "${times[@]}"
}

shopt -s inherit_errexit
modprobe dummy numdummies=0
add_devices 1 12
few=$(check_time 13)
add_devices 13 127
many=$(check_time 128)
jq -n --argjson few "$few" --argjson many "$many" \
  '{devices_13_ms: $few, devices_128_ms: $many, ratio: ($many / $few * 10 | round / 10)}'
