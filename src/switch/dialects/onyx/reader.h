#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::onyx {

Switch read_onyx(const Capture& capture);

}  // namespace rocecheck::config::onyx
