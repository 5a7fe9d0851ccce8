#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::enterprise_sonic {

Switch read_enterprise_sonic(const Capture& capture);

}  // namespace rocecheck::config::enterprise_sonic
