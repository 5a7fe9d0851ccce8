#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::junos {

/// The statements that bear on RoCE, from the curly or the set form, each with its whole path and one value.
/// Groups are applied and inactive parts are left out. Where two disagree, the later one holds.
std::vector<Line> junos_statements(const Capture& capture, SwitchBuilder& builder);

}  // namespace rocecheck::config::junos
