#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::comware {

Switch read_comware(const Capture& capture);

}  // namespace rocecheck::config::comware
