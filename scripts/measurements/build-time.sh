#!/usr/bin/env bash
# The processor time of a first `scripts/build`, without ccache, against that of an earlier commit: by default 0.1.0.
# Target: half.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: seconds_for COMMIT
seconds_for() {
  mkdir "$work/$1"
  git archive "$1" | tar -C "$work/$1" -x
  env -u BUILD_DIR -u CMAKE_FLAGS CCACHE_DISABLE=1 time -o "$work/time" -f '%U + %S' "$work/$1/scripts/build" 2>"$work/log" ||
    { cat "$work/log" >&2 && return 1; }
  jq -n "$(<"$work/time") | round"
}

earlier=$(seconds_for "${1:-3a2d859}")
now=$(seconds_for HEAD)
jq -n --argjson earlier "$earlier" --argjson now "$now" \
  '{earlier_s: $earlier, now_s: $now, ratio: ($now / $earlier * 100 | round / 100)}'
