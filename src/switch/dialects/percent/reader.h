#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::percent {

Switch read_percent(const Capture& capture);

}  // namespace rocecheck::config::percent
