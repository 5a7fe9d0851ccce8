#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::os10 {

Switch read_os10(const Capture& capture);

}  // namespace rocecheck::config::os10
