#!/usr/bin/env bash
# The time and memory that it takes to audit 100 and 1,000 switches of 64 ports with their cabling.
# Usage: scripts/measure switch-time [nxos|junos|cumulus|sonic]. The default is an equal mix.
# Target: 10 s and 1 GB for 1,000, and 15 times the time of 100.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Writes a three-tier fabric. Each pod has 25 leaves and 15 spines, and a fifth of all switches are cores.
generate() {
  mkdir "$work/$1"
  awk -v count="$1" -v dir="$work/$1" -v cabling="$work/$1.csv" -v only="$2" '
    function system_of(s) { return only != "" ? only : systems[s % 4 + 1] }
    function port(s, n, os) {
      os = system_of(s)
      return os == "nxos" ? "Ethernet1/" n : os == "junos" ? "et-0/0/" n : os == "cumulus" ? "swp" n : "Ethernet" n
    }
    function cable(a, b) { print "s" a "," port(a, ++used[a]) ",s" b "," port(b, ++used[b]) >cabling }
    function each_port(s, before, between, after, text, n) {
      for (n = 1; n <= 64; n++) text = text before port(s, n) between (n < 64 ? after : "\n")
      return text
    }
    function nxos(s) {
      return "hostname s" s "\nfeature lldp\nclass-map type qos R\n  match dscp 26\nclass-map type qos C\n  match dscp 48\n" \
        "policy-map type qos IN\n  class R\n    set qos-group 3\n  class C\n    set qos-group 7\n" \
        "policy-map type network-qos NQ\n  class type network-qos c-8q-nq3\n    pause pfc-cos 3\n" \
        "policy-map type queuing OUT\n  class type queuing c-out-8q-q3\n" \
        "    random-detect minimum-threshold 150 kbytes maximum-threshold 3000 kbytes ecn\n" \
        "system qos\n  service-policy type network-qos NQ\n  service-policy type queuing output OUT\n" \
        "priority-flow-control watch-dog-interval on\n" \
        each_port(s, "interface ", "\n  description fabric\n  speed 100000\n  mtu 9216\n  priority-flow-control mode on\n" \
          "  priority-flow-control watch-dog-interval on\n  service-policy type qos input IN\n  no shutdown", "\n")
    }
    function junos(s, c) {
      c = "\nset class-of-service "
      return "set system host-name s" s "\nset protocols dcbx interface all" \
        c "forwarding-classes class R queue-num 3 no-loss pfc-priority 3" \
        c "classifiers dscp IN import default" c "classifiers dscp IN forwarding-class R loss-priority low code-points af31" \
        c "congestion-notification-profile P input dscp code-point 011010 pfc mru 9216" \
        c "congestion-notification-profile P pfc-watchdog" c "drop-profiles D interpolate fill-level [ 55 90 ]" \
        c "schedulers S drop-profile-map loss-priority any protocol any drop-profile D" \
        c "schedulers S explicit-congestion-notification" c "scheduler-maps M forwarding-class R scheduler S" \
        c "interfaces et-* congestion-notification-profile P" c "interfaces et-* scheduler-map M" \
        c "interfaces et-* unit * classifiers dscp IN\n" each_port(s, "set interfaces ", " mtu 9230", "\n") \
        each_port(s, "set interfaces ", " speed 100g", "\n") each_port(s, "set interfaces ", " unit 0 family inet6", "\n")
    }
    function cumulus(s) {
      return "nv set system hostname s" s "\nnv set qos roce\n" each_port(s, "nv set interface ", " link speed 100G", "\n") \
        each_port(s, "nv set interface ", " qos pfc-watchdog state enable", "\n")
    }
    function sonic(s, text) {
      text = "{`DEVICE_METADATA`: {`localhost`: {`hostname`: `s" s "`}},\n`DSCP_TO_TC_MAP`: {`M`: {`26`: `3`, `48`: `6`}},\n" \
        "`TC_TO_PRIORITY_GROUP_MAP`: {`M`: {`3`: `3`}},\n`WRED_PROFILE`: {`W`: {`ecn`: `ecn_all`, `wred_green_enable`: `true`}},\n" \
        "`PORT`: {\n" each_port(s, "`", "`: {`admin_status`: `up`, `mtu`: `9216`, `speed`: `100000`}", ",\n") \
        "},\n`PORT_QOS_MAP`: {\n" each_port(s, "`", "`: {`dscp_to_tc_map`: `M`, `tc_to_pg_map`: `M`, `pfc_enable`: `3`}", ",\n") \
        "},\n`QUEUE`: {\n" each_port(s, "`", "|3`: {`wred_profile`: `W`}", ",\n") \
        "},\n`PFC_WD`: {\n" each_port(s, "`", "`: {`action`: `drop`, `detection_time`: `200`}", ",\n") "}}\n"
      gsub(/`/, "\"", text)
      return text
    }
    BEGIN {
      split("nxos junos cumulus sonic", systems)
      print "device_a,port_a,device_b,port_b" >cabling
      pods = count / 50
      cores = count / 5
      for (s = 0; s < pods * 40; s++) {
        if (s % 40 < 25) {
          for (n = 0; n < 30; n++) cable(s, s - s % 40 + 25 + n % 15)
          while (used[s] < 64) print "s" s "," port(s, ++used[s]) ",node" ++hosts ",eth2" >cabling
        } else {
          for (core = s % 40 - 25; core < cores; core += 15) cable(s, pods * 40 + core)
        }
      }
      for (s = 0; s < count; s++) {
        os = system_of(s)
        file = dir "/s" s
        printf "%s", os == "nxos" ? nxos(s) : os == "junos" ? junos(s) : os == "cumulus" ? cumulus(s) : sonic(s) >file
        close(file)
      }
    }'
}

# Prints the median of five runs. The fabric is healthy, so any verdict but a pass is an error.
measure() {
  generate "$1" "$2"
  for _ in 1 2 3 4 5; do
    /usr/bin/time -f '{"seconds": %e, "user": %U, "system": %S, "kib": %M}' -a -o "$work/$1.json" \
      "$ROCECHECK" switch "$work/$1" --cabling "$work/$1.csv" --fail-on warn >"$work/report"
  done
  jq -s --argjson cables "$(($(wc -l <"$work/$1.csv") - 1))" 'def median(f): map(f) | sort | .[2] * 100 | round / 100;
    {cables: $cables, seconds: median(.seconds), cpu_seconds: median(.user + .system), peak_memory_mb: median(.kib * 1024 / 1e6)}' \
    "$work/$1.json"
}

shopt -s inherit_errexit
small=$(measure 100 "${1:-}")
large=$(measure 1000 "${1:-}")
jq -n --argjson small "$small" --argjson large "$large" \
  '{switches_100: $small, switches_1000: $large, ratio: ($large.seconds / $small.seconds * 10 | round / 10),
    cpu_ratio: ($large.cpu_seconds / $small.cpu_seconds * 10 | round / 10)}'
