// The sanitized build is not optimised, and spends most of its time in these templates. This file is optimised, with
// the same sanitizers, and comes first, so the linker keeps its copies.
#include <string>
#include <vector>

#include "core/json.h"

// NOLINTBEGIN(bugprone-std-namespace-modification): libstdc++ allows these, and only the sanitized build has them.
template class std::basic_string<char>;
template class std::basic_string_view<char>;
template class std::vector<char>;
template class std::vector<std::string>;
// NOLINTEND(bugprone-std-namespace-modification)

std::string use_the_json_templates(const std::string& text) { return rocecheck::Json::parse(text).dump(); }
