#include "core/score.h"

#include "core/model/gate.h"
#include "rocecheck/check.h"

namespace rocecheck {
namespace {

struct Tally {
  int earned = 0;
  int possible = 0;

  void add(const Tally& other) {
    earned += other.earned;
    possible += other.possible;
  }
  int percent() const { return possible == 0 ? 100 : 100 * earned / possible; }
};

/// In halves: 2 for a pass, 1 for a warning. Nothing if the finding is left out of the score.
std::optional<int> credit(const Finding& finding) {
  switch (finding.status) {
    case Status::pass:
      return 2;
    case Status::warn:
      return 1;
    case Status::fail:
      return 0;
    case Status::unknown:
      // A blocked check counts even if advisory. Otherwise fixing its cause could bring it in and lower the score.
      return finding.required || finding.blocked_by ? std::optional(0) : std::nullopt;
    default:
      return std::nullopt;
  }
}

void set_scores(Report& report) {
  std::map<std::string, int> worst_by_check;
  for (const Finding& finding : report.findings) {
    if (const auto earned = credit(finding)) {
      int& worst = worst_by_check.try_emplace(finding.id, *earned).first->second;
      worst = std::min(worst, *earned);
    }
  }
  std::map<std::string, Tally> by_area;
  for (const auto& [id, earned] : worst_by_check) {
    const Check* check = find_check(id);
    const int weight = check == nullptr || check->required ? 3 : 1;
    by_area[std::string(area_of(id))].add({earned * weight, 2 * weight});
  }
  Tally total;
  report.area_scores.clear();
  for (const auto& [area, tally] : by_area) {
    report.area_scores[area] = tally.percent();
    total.add(tally);
  }
  report.score = judged_nothing(report) ? 0 : total.percent();
}

}  // namespace

void set_verdict(Report& report) {
  set_scores(report);
  const auto any = [&](auto predicate) { return std::ranges::any_of(report.findings, predicate); };
  if (any([&](const Finding& finding) { return fails_gate(finding, report.run.fail_on); }) || below_min_score(report)) {
    report.verdict = Verdict::fail;
  } else if (any(leaves_incomplete) || judged_nothing(report) || !report.run.pasted.empty()) {
    report.verdict = Verdict::incomplete;
  } else if (any([](const Finding& finding) { return finding.status == Status::warn; })) {
    report.verdict = Verdict::warn;
  } else {
    report.verdict = Verdict::pass;
  }
}

int exit_code(const Report& report) {
  if (report.verdict == Verdict::fail) {
    return 1;
  }
  return report.verdict == Verdict::incomplete ? 3 : 0;
}

}  // namespace rocecheck
