#!/usr/bin/env bash
# How long `bench` with default options takes to explain a dead path, and whether ib_write_bw has ended after 40 s.
# Target: 10 s.
set -euo pipefail
[[ -n ${LAB_GUESTS:-} ]] || exec tests/lab/run 2 "$0"
# shellcheck source=tests/lab/bench.sh
source "$LAB_SOURCE/bench.sh"

milliseconds_since() { echo $(((${EPOCHREALTIME/./} - $1) / 1000)); }

# Usage: diagnose NAME
diagnose() {
  local began=${EPOCHREALTIME/./} took
  rocecheck bench 192.0.2.2 --format json >/tmp/report.json || true
  took=$(milliseconds_since "$began")
  jq -e --arg name "$1" --argjson took "$took" '.findings[] | select(.id == "bench.path" and .status == "fail") |
    {($name): {seconds: ($took / 1000), message}}' /tmp/report.json
}

time_perftest() {
  local began code=0
  start_perftest ib_write_bw -F -x 1
  began=${EPOCHREALTIME/./}
  timeout 40 ib_write_bw -F -x 1 192.0.2.2 >/dev/null 2>&1 || code=$?
  jq -n --argjson took "$(milliseconds_since "$began")" --argjson code "$code" \
    '{perftest_on_the_jumbo_black_hole: {seconds: ($took / 1000), still_running: ($code == 124)}}'
}

start_server exec
rocecheck bench 192.0.2.2 --iters 1 >/dev/null # The first run loads the libraries through the lab's slow file system.
{
  drop_on 2
  diagnose one_direction
  drop_on 1
  diagnose port_4791_blocked
  on_both 'nft flush ruleset'
  drop_on 2 'meta length gt 1500'
  diagnose jumbo_black_hole
  time_perftest
} >/tmp/results
jq -s add /tmp/results
