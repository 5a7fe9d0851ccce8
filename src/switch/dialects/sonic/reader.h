#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::sonic {

Switch read_sonic(const Capture& capture);

}  // namespace rocecheck::config::sonic
