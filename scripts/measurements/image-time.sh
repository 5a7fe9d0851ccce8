#!/usr/bin/env bash
# The time of `image` against that of `tar -tzf`, on a tar.gz of 1 GB, and its peak memory.
# The image is the real Debian 12 root of the tests, with this machine's /usr added under /opt until it is that large.
# Target: 1.5 times its time, and 200 MB.
set -euo pipefail
base=$(tests/debian_image/prepare)
image=${base%.tar}-1GB.tar.gz

if [[ ! -f $image ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  # Compressed pieces in a row are one gzip stream, and tars without their closing blocks are one tar.
  piece() { tar --blocking-factor=1 --ignore-failed-read -cf - "$@" | head -c -1024 | gzip -1 >>"$image.part"; }
  tar -C "$work" --exclude='./dev/*' -xf "$base"
  : >"$image.part"
  piece -C "$work" .
  for ((copy = 1; $(stat -c %s "$image.part") < 1000000000; copy++)); do
    for folder in /usr/include /usr/share /usr/bin /usr/lib/*/; do
      (($(stat -c %s "$image.part") < 1000000000)) || break
      piece -C / --transform "s|^|./opt/$copy/|S" "${folder#/}"
    done
  done
  head -c 1024 /dev/zero | gzip >>"$image.part"
  mv "$image.part" "$image"
fi

# Prints the seconds that a command takes, its seconds of CPU time and its peak memory in KiB, as JSON.
timed() { { /usr/bin/time -q -f '{"wall": %e, "user": %U, "system": %S, "kib": %M}' "$@" >/dev/null; } 2>&1; }

entries=$(tar -tzf "$image" | wc -l)
for _ in 1 2 3; do
  timed "$ROCECHECK" image "$image" --profile connectx --workload ucx
  timed tar -tzf "$image"
done | jq -s --argjson bytes "$(stat -c %s "$image")" --argjson entries "$entries" '
  def median(f): map(f) | sort | .[1];
  def rounded: . * 100 | round / 100;
  [.[0, 2, 4]] as $own | [.[1, 3, 5]] as $tar |
  {archive_mb: ($bytes / 1e6 | round), entries: $entries,
   rocecheck_s: ($own | median(.wall)), tar_s: ($tar | median(.wall)),
   ratio: (($own | median(.wall)) / ($tar | median(.wall)) | rounded),
   cpu_ratio: (($own | median(.user + .system)) / ($tar | median(.user + .system)) | rounded),
   peak_memory_mb: ($own | map(.kib) | max * 1024 / 1e6 | round)}'
