#pragma once

#include "switch/parsers/filters.h"

namespace rocecheck::config::cumulus {

/// Reads what follows `nv set acl` or `nv unset acl`.
void read_nvue_acl(Words words, bool removes, Filters& filters);

}  // namespace rocecheck::config::cumulus
