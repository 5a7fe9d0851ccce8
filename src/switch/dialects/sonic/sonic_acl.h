#pragma once

#include "switch/dialects/sonic/sonic_tables.h"
#include "switch/parsers/filters.h"

namespace rocecheck::config::sonic {

/// From `ACL_TABLE` and `ACL_RULE`.
void read_sonic_acls(const Rows& tables, const Rows& rules, Filters& filters);

}  // namespace rocecheck::config::sonic
