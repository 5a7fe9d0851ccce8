#include "core/model/gate.h"
#include "core/render/digest.h"
#include "core/render/folding.h"
#include "core/render/layout.h"
#include "core/render/renderer.h"
#include "rocecheck/check.h"

namespace rocecheck::text_renderer {
namespace {

constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";
constexpr std::string_view bold = "1";

std::string next_step(const Report& report, bool kept) {
  const Run& run = report.run;
  const auto first = [&](auto predicate) {
    const auto found = std::ranges::find_if(report.findings, predicate);
    return found != report.findings.end() && find_check(found->id) != nullptr ? &*found : nullptr;
  };
  const Finding* failure = first([](const Finding& one) { return one.status == Status::fail; });
  const Finding* gap = first([](const Finding& one) { return leaves_incomplete(one) && !one.blocked_by; });
  if (failure != nullptr && failure->step && run.has(Scope::node)) {
    return "add --format fix for a script with these fixes.";
  }
  if (const Finding* cause = failure != nullptr ? failure : gap) {
    return "rocecheck explain " + cause->id;
  }
  if (report.verdict == Verdict::fail || report.verdict == Verdict::incomplete) {
    return "add --verbose, to see every finding.";
  }
  if (run.has(Scope::node)) {
    if (first([](const Finding& one) { return one.id == "bench.peer" && one.status == Status::pass; }) == nullptr) {
      return "rocecheck check --peer HOST, with rocecheck serve running there.";
    }
    if (!run.policy_source) {
      return "rocecheck generate policy, to hold other nodes to this one.";
    }
  }
  if (kept) {
    return "";
  }
  return run.has(Scope::plan) ? "add --also html:order.html for a page to sign."
                              : "add --also json:report.json to keep this result.";
}

class TextReport {
 public:
  TextReport(const Report& report, const RenderOptions& options) : report_(report), options_(options) {}

  std::string render() {
    headline();
    const Names names(report_.inventory);
    for (Table& table : summary_tables(report_)) {
      table.rows = options_.verbose ? table.rows : folded_rows(table.rows, names);
      out_ += "\n" + laid_out(table);
    }
    problems(Status::fail, "FAIL", red);
    problems(Status::warn, "WARN", yellow);
    unknowns();
    list("Waived", groups_of(report_, Status::waived));
    if (options_.verbose) {
      list("Passed", groups_of(report_, Status::pass));
      list("Skipped", groups_of(report_, Status::skip));
    }
    if (report_.verdict) {
      footer();
    }
    return out_;
  }

 private:
  /// Colours the start of `text`, which has been laid out already.
  std::string painted(const std::string& text, std::size_t length, std::string_view colour) const {
    return options_.colour ? fmt::format("\x1b[{}m{}\x1b[0m{}", colour, text.substr(0, length), text.substr(length))
                           : text;
  }

  void heading(const std::string& title) { out_ += "\n" + painted(title + "\n", title.size(), bold); }

  void headline() {
    const std::string word = verdict_word(report_);
    const std::string host = report_.inventory.hostname ? *report_.inventory.hostname + ": " : "";
    std::string_view colour = report_.verdict.value_or(Verdict::pass) == Verdict::pass ? green : yellow;
    colour = report_.verdict == Verdict::fail ? red : colour;
    out_ += painted(wrapped(host + tally_line(report_), word + "  "), word.size(), colour);
  }

  /// A command is never wrapped, so that it can be pasted. A chain of them breaks where a shell allows it.
  /// In prose, an indented line is a command too.
  void fix(const std::string& text, bool is_command, const std::string& lead) {
    if (!is_command) {
      std::string margin = lead;
      for (const std::string& line : split(printable(text), '\n')) {
        out_ += line.starts_with("  ") ? margin + line + "\n" : wrapped(line, margin);
        margin.assign(lead.size(), ' ');
      }
      return;
    }
    std::string rest = printable(text);
    for (std::size_t at = rest.find(" && "); at != std::string::npos; at = rest.find(" && ", at + 1)) {
      rest[at + 3] =
          std::count(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(at), '\'') % 2 == 0 ? '\n' : ' ';
    }
    out_ += lead + join(split(rest, '\n'), "\n" + std::string(lead.size(), ' ')) + "\n";
  }

  std::string subjects_of(const Group& group) const {
    return some_of(group.subjects, options_.verbose ? group.subjects.size() : 16);
  }

  void problems(Status status, const std::string& label, std::string_view colour) {
    for (const Group& group : groups_of(report_, status)) {
      const Finding& finding = *group.first;
      const std::string subjects = subjects_of(group);
      out_ += "\n" + painted(wrapped(finding.id + (subjects.empty() ? "" : ": " + subjects), label + "  "), 4, colour);
      out_ += wrapped(finding.message, "      ");
      const bool is_command = finding.step && finding.step->command == finding.fix;
      std::string lead = "      Fix: ";
      const auto add = [&](const std::string& text) {
        fix(text, is_command, std::exchange(lead, std::string(lead.size(), ' ')));
      };
      if (options_.verbose) {
        std::ranges::for_each(group.fixes, add);
        continue;
      }
      for (const auto& [text, others] : group.folded_fixes) {
        add(text);
        if (!others.empty()) {
          add(fmt::format("{}Do the same for {}.", is_command ? "# " : "", some_of(others, 8)));
        }
      }
    }
  }

  void list(const std::string& title, const std::vector<Group>& groups) {
    if (!groups.empty()) {
      heading(title);
    }
    for (const Group& group : groups) {
      const Finding& finding = *group.first;
      const std::string named = finding.status == Status::unknown ? subjects_of(group) : some_of(group.subjects, 2);
      const std::string subjects = named.empty() ? "" : " (" + named + ")";
      std::vector<std::string> lines{fmt::format("{}{}: {}", finding.id, subjects, finding.message)};
      if (finding.waiver) {
        lines.push_back("Reason: " + *finding.waiver);
      } else if (finding.status == Status::unknown && !group.fixes.empty()) {
        lines.push_back(group.fixes.front());
      }
      out_ += wrapped(join(lines, "\n"), "  - ");
    }
  }

  void unknowns() {
    std::vector<Group> required;
    std::vector<Group> advisory;
    std::map<std::string, std::vector<std::string>> blocked;
    for (const Group& group : groups_of(report_, Status::unknown)) {
      if (group.first->blocked_by) {
        blocked[*group.first->blocked_by].push_back(group.first->id);
      } else {
        (group.first->required ? required : advisory).push_back(group);
      }
    }
    list("Not seen, and required", required);
    if (!blocked.empty()) {
      heading("Not judged yet");
    }
    for (const auto& [cause, ids] : blocked) {
      out_ += wrapped(fmt::format("Until {} is fixed: {}", cause, some_of(ids, 6)), "  - ");
    }
    options_.verbose ? list("Not seen (advisory)", advisory) : list_by_reason(advisory);
  }

  void list_by_reason(const std::vector<Group>& groups) {
    struct Reason {
      std::string text;
      std::vector<std::string> ids;
      std::string fix;
    };
    std::vector<Reason> reasons;
    for (const Group& group : groups) {
      const std::string& message = group.first->message;
      const std::size_t colon = message.starts_with("cannot see ") ? message.find(": ") : std::string::npos;
      const std::string text = colon == std::string::npos ? message : message.substr(colon + 2);
      const std::string advice = group.fixes.empty() ? "" : group.fixes.front();
      const auto known =
          std::ranges::find_if(reasons, [&](const Reason& one) { return one.text == text && one.fix == advice; });
      Reason& reason = known != reasons.end() ? *known : reasons.emplace_back(Reason{.text = text, .fix = advice});
      if (!contains(reason.ids, group.first->id)) {
        reason.ids.push_back(group.first->id);
      }
    }
    if (!reasons.empty()) {
      heading("Not seen (advisory)");
    }
    for (const Reason& reason : reasons) {
      out_ += wrapped(fmt::format("{}: {}. {}", some_of(reason.ids, 3), reason.text, reason.fix), "  - ");
    }
  }

  void footer() {
    const Run& run = report_.run;
    const auto count = [&](Status status) { return std::ranges::count(report_.findings, status, &Finding::status); };
    out_ += "\n" + wrapped(fmt::format("{} passed, {} skipped{}. Policy: {}.", count(Status::pass), count(Status::skip),
                                       options_.verbose ? "" : "; --verbose gives the rest",
                                       run.policy_source.value_or("none")));
    std::vector<std::string> weak;
    for (const std::string& area : areas()) {
      if (const auto found = report_.area_scores.find(area);
          found != report_.area_scores.end() && found->second < 100) {
        weak.push_back(fmt::format("{} {}", area, found->second));
      }
    }
    if (!weak.empty()) {
      out_ += wrapped("Areas below 100: " + join(weak) + ".");
    }
    if (!run.selection.empty()) {
      out_ += wrapped("Only some checks ran: " + join(run.selection) + ".");
    }
    if (run.has(Scope::node) && run.passive) {
      out_ += wrapped("Not tested, with --passive: opening devices, and transceivers.");
    }
    const bool lacks_traffic = run.has(Scope::node) && !run.has(Scope::bench);
    out_ += wrapped(fmt::format("{}rocecheck {}, {}.", lacks_traffic ? "Not tested: traffic. " : "", run.tool_version,
                                run.collected_at));
    if (const std::string next = next_step(report_, options_.kept); !next.empty()) {
      out_ += wrapped(next, "Next: ");
    }
  }

  const Report& report_;
  const RenderOptions& options_;
  std::string out_;
};

std::string render(const Report& report, const RenderOptions& options) { return TextReport(report, options).render(); }

const Registration registration{Renderer{.name = "text", .render = render}};

}  // namespace
}  // namespace rocecheck::text_renderer
