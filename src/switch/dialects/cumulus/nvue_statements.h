#pragma once

#include <deque>

#include "switch/parsers/builder.h"

namespace rocecheck::config::cumulus {

/// An NVUE configuration as the words that follow `nv`, whether it was saved as commands or as YAML.
class NvueStatements {
 public:
  /// Throws `InputError` for YAML that is not valid.
  NvueStatements(const Capture& capture, SwitchBuilder& builder);

  std::vector<Line> lines;  ///< Each begins with `set` or `unset`.

 private:
  std::deque<std::string> words_;
};

}  // namespace rocecheck::config::cumulus
