#!/usr/bin/env bash
# Bandwidth on a link shaped to 40 Mbit/s, and latency with 10 ms of delay each way, beside perftest's. Two lab guests.
# shellcheck disable=SC2016
# Target: within 1 % of the true rate, and within 10 % of perftest's latency.
set -euo pipefail
[[ -n ${LAB_GUESTS:-} ]] || exec tests/lab/run 2 "$0"
# shellcheck source=tests/lab/bench.sh
source "$LAB_SOURCE/bench.sh"

# Usage: perftest COLUMN COMMAND... Runs it at both ends, and prints that column of the client's result.
perftest() {
  start_perftest "${@:2}"
  timeout 120 "${@:2}" 192.0.2.2 | awk -v column="$1" '$1 ~ /^[0-9]+$/ {print $column}'
}

start_server exec
tc qdisc add dev lab0 root netem rate 40mbit limit 10000
own_rate=$(rocecheck bench 192.0.2.2 --test bw --duration 6 --format json | jq '.inventory.bench[0].bandwidth_gbps * 1000')
# In MiB/s, since its Gbit/s have too few digits.
their_rate=$(perftest 4 ib_write_bw -F -x 1 -D 8 -t 16)

on_both 'tc qdisc del dev lab0 root 2>/dev/null; tc qdisc add dev lab0 root netem delay 10ms'
own_latency=$(rocecheck bench 192.0.2.2 --test lat --iters 300 --format json | jq '.inventory.bench[0].latency_us.p50')
their_latency=$(perftest 5 ib_send_lat -F -x 1 -n 300)

# The shaper counts Ethernet 14, IPv4 20, UDP 8, BTH 12 and ICRC 4 on each of 16 packets, and one RETH of 16.
jq -n --argjson own_rate "$own_rate" --argjson their_rate "$their_rate" \
  --argjson own_latency "$own_latency" --argjson their_latency "$their_latency" '
  def rounded: . * 100 | round / 100;
  def percent_off(truth): (. / truth - 1) * 100 | rounded;
  (40 * 65536 / (65536 + 16 * 58 + 16)) as $true | ($their_rate * 8 * 1.048576) as $theirs |
  {bandwidth_mbps: {"true": ($true | rounded), rocecheck: ($own_rate | rounded), perftest: ($theirs | rounded),
                    rocecheck_error_percent: ($own_rate | percent_off($true)),
                    perftest_error_percent: ($theirs | percent_off($true))},
   median_latency_us: {rocecheck: ($own_latency | round), perftest: ($their_latency | round),
                       difference_percent: ($own_latency | percent_off($their_latency))}}'
