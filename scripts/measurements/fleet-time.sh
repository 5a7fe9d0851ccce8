#!/usr/bin/env bash
# The time and memory of merging 512 and 5,120 reports, and the length of the quick mesh for 512 nodes of eight NICs.
# The reports are copies of a lab guest's, each with a name, an address and a GUID of its own.
# An argument names another healthy report to copy, of a node1 at 192.0.2.1/24 with MTU 9000.
# Target: 5 s for 512; 12 times that and 500 MB for 5,120; five minutes for the mesh.
set -euo pipefail
if [[ -n ${LAB_GUESTS:-} ]]; then
  exec rocecheck check --format json 2>/dev/null
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if (($# > 0)); then cp "$1" "$work/sample.json"; else tests/lab/run 1 "$0" >"$work/sample.json"; fi
guid=$(jq -r '.inventory.devices[0].guid' "$work/sample.json")

# Usage: make_fleet NODES. Node 317 has another MTU, so that there is something to find.
make_fleet() {
  mkdir "$work/$1"
  awk -v nodes="$1" -v folder="$work/$1" -v guid="$guid" '
    { sample = sample $0 "\n" }
    END {
      for (node = 1; node <= nodes; node++) {
        text = sample
        name = sprintf("node%04d", node)
        gsub(/node1/, name, text)
        gsub(/192\.0\.2\.1\/24/, "192.0.2.1/16", text)
        gsub(/192\.0\.2\.1/, sprintf("198.18.%d.%d", node / 250, node % 250 + 1), text)
        gsub(guid, sprintf("0200:0000:0000:%04x", node), text)
        if (node == 317) gsub(/"mtu": 9000/, "\"mtu\": 4200", text)
        file = folder "/" name ".json"
        printf "%s", text >file
        close(file)
      }
    }' "$work/sample.json"
}

# Usage: merge NODES. The run of median length, of three.
merge() {
  make_fleet "$1"
  for _ in 1 2 3; do
    /usr/bin/time -f '%e %U %S %M' -a -o "$work/$1.times" \
      "$ROCECHECK" fleet "$work/$1" --also "json:$work/$1.json" >"$work/$1.txt"
    grep -q "$(($1 - 1)) nodes: MTU 9000; node0317: 4200" "$work/$1.txt"
  done
  sort -n "$work/$1.times" | awk 'NR == 2 {
    printf "{\"seconds\": %s, \"cpu_seconds\": %.2f, \"peak_memory_mb\": %.0f}", $1, $2 + $3, $4 * 1024 / 1e6 }'
}

merge 512 >"$work/small"
merge 5120 >"$work/large"
echo '{"ports": [{"role": "fabric", "count": 8}]}' >"$work/policy.json"
"$ROCECHECK" fleet --nodes 'node[001-512]' --policy "$work/policy.json" --mesh --dry-run >"$work/plan"
read -r expected longest < <(sed -n 's/^Expected time: \([0-9]*\) s, or up to \([0-9]*\) s.*/\1 \2/p' "$work/plan")
jq -n --slurpfile small "$work/small" --slurpfile large "$work/large" --argjson bytes "$(wc -c <"$work/sample.json")" \
  --argjson rounds "$(grep -c '^Round' "$work/plan")" --argjson tests "$(grep -c -- ' -> ' "$work/plan")" \
  --argjson expected "$expected" --argjson longest "$longest" \
  '{report_bytes: $bytes, merge_512: $small[0], merge_5120: $large[0],
    ratio: ($large[0].seconds / $small[0].seconds * 10 | round / 10),
    quick_mesh_512x8: {rounds: $rounds, tests: $tests, scheduled_seconds: $expected, with_retries_seconds: $longest}}'
