#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::nxos {

Switch read_nxos(const Capture& capture);

}  // namespace rocecheck::config::nxos
