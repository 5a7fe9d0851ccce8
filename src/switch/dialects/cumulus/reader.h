#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::cumulus {

Switch read_cumulus(const Capture& capture);

}  // namespace rocecheck::config::cumulus
