#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::eos {

Switch read_eos(const Capture& capture);

}  // namespace rocecheck::config::eos
