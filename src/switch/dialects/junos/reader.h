#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::junos {

Switch read_junos(const Capture& capture);

}  // namespace rocecheck::config::junos
