#pragma once

#include "switch/model/switch.h"
#include "switch/parsers/capture.h"

namespace rocecheck::config::huawei {

Switch read_huawei(const Capture& capture);

}  // namespace rocecheck::config::huawei
