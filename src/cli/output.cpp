#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/render/renderer.h"
#include "core/render/summary.h"
#include "rocecheck/command.h"
#include "rocecheck/error.h"
#include "rocecheck/judging.h"
#include "rocecheck/text.h"
#include "system/log.h"
#include "system/user_files.h"

namespace rocecheck {

namespace {

const Renderer& find_renderer(const std::string& name) {
  const auto* found = find_registered<Renderer>(lower(name));
  if (found == nullptr) {
    throw InputError(
        fmt::format("unknown format \"{}\"; the formats are {}", name, join(registered_names<Renderer>())));
  }
  return *found;
}

}  // namespace

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void Output::declare(Options& options) {
  options.heading("Output");
  options.text("--format", join(registered_names<Renderer>(), "|"), format_,
               fmt::format("The form of the report (default {})", default_format_));
  options.text("-o,--output", "FILE", path_, "Write the report here, whole or not at all");
  options.list("--also", "FORMAT:FILE", also_, "Write another format from the same run");
  options.choice(
      "--table", registered_names<CsvTable>(),
      [this](std::size_t table) { render_.table = registered<CsvTable>()[table].name; },
      "What the rows of the csv format are");
  options.flag("-v,--verbose", render_.verbose, "List what passed, and log each step");
}

std::vector<Output::Target> Output::targets() const {
  std::vector<Target> all{{&find_renderer(format_.value_or(default_format_)), path_.value_or("-")}};
  for (const std::string& entry : also_) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string::npos || colon + 1 == entry.size()) {
      throw InputError(fmt::format("--also {}: expected FORMAT:FILE, such as json:report.json", entry));
    }
    all.push_back({&find_renderer(entry.substr(0, colon)), entry.substr(colon + 1)});
  }
  return all;
}

void Output::prepare(std::vector<std::string> others) const {
  if (render_.verbose) {
    set_verbose_logging();
  }
  const std::vector<Target> all = targets();
  if (render_.table && std::ranges::none_of(all, [](const Target& target) { return target.renderer->name == "csv"; })) {
    throw InputError("--table: only the csv format has tables; add --format csv");
  }
  std::ranges::transform(all, std::back_inserter(others), &Target::path);
  std::set<std::filesystem::path> paths;
  for (const std::string& path : others) {
    require_writable(path);
    if (others.size() > 1 && path != "/dev/null" &&
        !paths.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      throw InputError(path + ": named for two outputs");
    }
  }
}

void Output::write(const Report& report) const {
  // One output that fails does not cost the others.
  std::vector<std::string> errors;
  for (const Target& target : targets()) {
    RenderOptions options = render_;
    options.colour = target.path == "-" && wants_colour();
    options.kept = !also_.empty();
    try {
      write_output(target.path, target.renderer->render(report, options));
    } catch (const InputError& error) {
      errors.emplace_back(error.what());
    }
  }
  if (!errors.empty()) {
    throw InputError(join(errors, "; "));
  }
}

}  // namespace rocecheck
