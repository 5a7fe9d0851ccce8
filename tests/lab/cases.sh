#!/usr/bin/env bash
# Usage, in the first guest: cases.sh SUITE [GLOB]
# Runs the suite's `case_*` functions, each on freshly reset guests. A case fails at its first failing command.
# shellcheck source=tests/lab/node.sh
source "$LAB_SOURCE/node.sh"
report=/tmp/report.json

fail() {
  echo "$*"
  exit 1
}

# Usage: expect_exit CODE ARGUMENT... Runs rocecheck, and keeps its JSON report in $report.
expect_exit() {
  local wanted=$1 code=0
  shift
  rm -f "$report"
  ${run_as:-} rocecheck "$@" --also "json:$report" || code=$?
  ((code == wanted)) || fail "rocecheck $*: exit code $code, expected $wanted"
}

# Usage: expect_report JQ_CONDITION. Under emulation, jq 1.6 takes six times as long to start.
expect_report() { gojq -e "$@" "$report" >/dev/null || fail "the report does not satisfy: $*"; }

# Usage: expect_finding ID STATUS TEXT. The text is part of the message.
expect_finding() {
  # shellcheck disable=SC2016
  expect_report --arg id "$1" --arg status "$2" --arg text "$3" \
    'any(.findings[]; .id == $id and .status == $status and (.message | contains($text)))'
}

# Usage: expect_equal WHAT ACTUAL EXPECTED
expect_equal() { [[ -n $2 && $2 == "$3" ]] || fail "$1: \"$2\" is not \"$3\""; }

# shellcheck source=/dev/null
source "$1"
ran=0
failed=0
for name in $(compgen -A function case_); do
  # shellcheck disable=SC2053
  [[ ${name#case_} == ${2:-*} ]] || continue
  began=$SECONDS
  if ((ran++ > 0)); then
    for ((other = 2; other <= LAB_GUESTS; other++)); do on "$other" reset_node & done
    reset_node
    wait
  fi
  (
    set -eE
    trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
    "$name"
  ) >/tmp/case.log 2>&1
  # In an `if`, the shell would switch `set -e` off for the whole case.
  # shellcheck disable=SC2181
  if (($? == 0)); then
    echo "ok      ${name#case_} ($((SECONDS - began)) s)"
  else
    echo "FAILED  ${name#case_}"
    tail -n 60 /tmp/case.log | sed 's/^/    /'
    failed=$((failed + 1))
  fi
done
echo "$ran cases, $failed failed"
((ran > 0 && failed == 0))
