#!/usr/bin/env bash
# What a long policy costs against a short one, the search for deadlock in a large Clos, and reading a large fleet's
# report back. Usage: scripts/measure gate-cost REPORT [NODES], where REPORT is a faulty node's, of a host named node1.
# Target: twice the time and memory of the short policy; 10 s for the search.
set -euo pipefail
shopt -s inherit_errexit
sample=$(realpath "${1:?usage: scripts/measure gate-cost REPORT [NODES]}")
nodes=${2:-4096}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Usage: cost EXIT_CODE ARGUMENT...
cost() {
  local code=0
  /usr/bin/time -q -f '%U %S %M' -o used "$ROCECHECK" "${@:2}" >output || code=$?
  ((code == $1)) || { echo "rocecheck ${*:2}: exit code $code" >&2 && exit 1; }
  awk '{printf "{\"cpu_seconds\": %.2f, \"peak_memory_mb\": %.0f}", $1 + $2, $3 * 1024 / 1e6}' used
}

mkdir fabric reports
echo device_a,port_a,device_b,port_b >cabling.csv
for switch in leaf{1..64}:33 spine{1..32}:64; do
  printf 'nv set %s\n' "system hostname ${switch%:*}" 'qos roce mode lossless' \
    "interface swp1-${switch#*:} "{'link speed 100G','qos pfc-watchdog state enable'} >"fabric/${switch%:*}"
done
for leaf in {1..64}; do
  echo "node$leaf,eth2,leaf$leaf,swp33"
  for spine in {1..32}; do echo "leaf$leaf,swp$spine,spine$spine,swp$leaf"; done
done >>cabling.csv
echo '{"switch_ports": [{"switch": "*", "port": "swp*"}]}' >one-rule.json
grep ^leaf cabling.csv | jq -Rn '{switch_ports: [inputs / "," | .[0:2], .[2:4] | {switch: .[0], port: .[1]}]}' >rules.json
one_rule=$(cost 0 switch fabric --cabling cabling.csv --policy one-rule.json)
rules=$(cost 0 switch fabric --cabling cabling.csv --policy rules.json)
failures=$(cost 0 switch fabric --cabling cabling.csv --link-failures 1)

jq -c . "$sample" | sed 's/"node1"/"node~"/g' | awk -F'~' -v nodes="$nodes" '{
  for (node = 1; node <= nodes; node++) {
    file = "reports/node" node ".json"
    for (part = 1; part <= NF; part++) printf "%s%s", $part, (part < NF ? node : "\n") >file
    close(file)
  }
}'
for count in 1 512; do
  jq -n --argjson count "$count" \
    '{waivers: [range($count) | {id: "link.*", host: "node\(. + 1)", reason: "booked", expires: "2999-01-01"}]}' >"$count.json"
done
one_waiver=$(cost 1 fleet reports --policy 1.json)
waivers=$(cost 1 fleet reports --policy 512.json)
cost 1 fleet reports --format json >/dev/null
mv output fleet.json
back=$(cost 1 check --from fleet.json)

jq -n --argjson bytes "$(wc -c <fleet.json)" "def against(short): . + {
    time_ratio: (.cpu_seconds / short.cpu_seconds * 10 | round / 10),
    memory_ratio: (.peak_memory_mb / short.peak_memory_mb * 10 | round / 10)};
  {rule_for_each_port: ($rules | against($one_rule)), waivers_512: ($waivers | against($one_waiver)),
   one_link_failure: $failures, fleet_read_back: ($back + {report_mb: (\$bytes / 1e6 | round)})}"
