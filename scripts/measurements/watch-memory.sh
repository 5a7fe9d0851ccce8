#!/usr/bin/env bash
# The peak memory of `watch` over an hour's and a week's samples of one port, taken every 10 s with a storm each hour.
# Target: the same for both.
set -euo pipefail
program=${ROCECHECK:-build/rocecheck}

# Usage: peak_kib SAMPLES
peak_kib() {
  awk -v count="$1" 'BEGIN {
    for (n = 0; n < count; n++) {
      if (n % 360 == 100) paused += 1e7
      printf "{\"schema\":\"rocecheck.sample/1\",\"unix_time\":%d,\"interval\":10,\"ports\":[{\"subject\":\"p\",", 1798156800 + 10 * n
      printf "\"clock\":%d,\"values\":{\"tx-pause-frames.3\":%d,\"tx-pause-us.3\":%.0f}}]}\n", 10 * n, n, paused
    }
  }' | { /usr/bin/time -q -f %M "$program" watch --from - --output /dev/null 2>&1 || (($? == 1)); }
}

hour=$(peak_kib 360)
week=$(peak_kib 60480)
jq -n --argjson hour "$hour" --argjson week "$week" \
  '{hour_kib: $hour, week_kib: $week, ratio: ($week / $hour * 100 | round / 100)}'
