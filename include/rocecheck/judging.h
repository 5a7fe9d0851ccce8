#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rocecheck/report.h"

namespace rocecheck {

class Files;
class Options;
struct Renderer;

struct RenderOptions {
  bool colour = false;
  bool verbose = false;              ///< List what passed, too.
  bool kept = false;                 ///< Another output goes to a file.
  std::optional<std::string> table;  ///< A `CsvTable`. By default the findings, or the ports if nothing was judged.
};

/// `--format`, `--output`, `--also`, `--table` and `--verbose`.
class Output {
 public:
  explicit Output(std::string default_format = "text") : default_format_(std::move(default_format)) {}

  void declare(Options& options);
  /// Refuses an unknown format or an unwritable file, before any work is done. A command may write `others` too.
  void prepare(std::vector<std::string> others = {}) const;
  void write(const Report& report) const;

 private:
  struct Target {
    const Renderer* renderer;
    std::string path;
  };

  std::vector<Target> targets() const;

  std::string default_format_;
  std::optional<std::string> format_;
  std::optional<std::string> path_;
  std::vector<std::string> also_;
  RenderOptions render_;
};

/// Whether standard output is a terminal that wants colour.
bool wants_colour();

/// A report on its way, with the profiles in force.
struct Session {
  Report report;
  Profiles profiles;
  Run saved_run;  ///< As a saved report recorded it, before any option.
};

/// The options that every judging command shares, and its first and last step.
class Judging {
 public:
  explicit Judging(std::string default_format = "text") : output_(std::move(default_format)) {}

  void declare(Options& options);
  /// Only the options that bear on facts: for `inventory`.
  void declare_without_gate(Options& options);

  /// Loads the policy and the profiles, and refuses bad options. The default policy is looked for in `site`,
  /// or on this machine if that is null.
  Session begin(const std::string& command, std::vector<Scope> scopes, const Files* site = nullptr) const;
  /// Goes on from a saved report. What it recorded holds, unless an option says otherwise.
  Session resume(Report report) const;

  /// Judges, writes every output and returns the exit code.
  int finish(Session& session) const;
  /// Refuses a further file to write that is unwritable or is one of the outputs.
  void require_spare(const std::string& path) const { output_.prepare({path}); }
  /// Writes every output without judging.
  void write(const Report& report) const { output_.write(report); }

 private:
  Session open(Report report) const;
  void apply_profiles(Run& run) const;

  Output output_;
  std::vector<std::string> profiles_;
  std::optional<std::string> policy_;
  std::vector<std::string> only_;
  std::vector<std::string> skip_;
  std::optional<FailOn> fail_on_;
  std::optional<int> min_score_;
};

/// Splits each at its commas, so that `--only a,b` works like `--only a --only b`.
std::vector<std::string> comma_separated(const std::vector<std::string>& values);

}  // namespace rocecheck
