#!/usr/bin/env bash
# The time of a full check against that of the stock commands that print the same state, in one lab guest.
# Target: a third of their time, and 30 MB.
set -euo pipefail
[[ -n ${LAB_GUESTS:-} ]] || exec tests/lab/run 1 "$0"
# shellcheck source=scripts/measurements/lib/timing.sh
source scripts/measurements/lib/timing.sh

stock_commands() {
  ibv_devinfo -v
  rdma link
  rdma dev
  ip -d address
  ip route
  for what in pfc app ets dcbx; do dcb "$what" show dev lab0; done
  ethtool lab0
  for option in -i -a -S --show-fec -m; do ethtool "$option" lab0; done
  grep -r . /sys/class/infiniband/rxe0/ports/1/{gids,gid_attrs,hw_counters}
  dpkg-query -W rdma-core libibverbs1 ibverbs-providers 'libucx*'
}

# At a random address the emulator must translate the code anew at every start, which a real processor need not.
echo 0 >/proc/sys/kernel/randomize_va_space
rocecheck check >/dev/null
milliseconds stock_commands >/dev/null
own=()
stock=()
for _ in {1..21}; do
  own+=("$(milliseconds rocecheck check)")
  stock+=("$(milliseconds stock_commands)")
done
peak_kib=$(/usr/bin/time -f %M rocecheck check 2>&1 >/dev/null)
jq -n --argjson own "$(median "${own[@]}")" --argjson stock "$(median "${stock[@]}")" --argjson peak "$peak_kib" \
  '{rocecheck_ms: $own, stock_commands_ms: $stock, ratio: ($own / $stock * 100 | round / 100),
    peak_memory_mb: ($peak * 1024 / 1e5 | round / 10)}'
