#include "checks/verbs/job.h"

namespace rocecheck::nccl_settings_check {
namespace {

void judge_numbers(const WorkloadUse& workload, Findings& out) {
  for (const char* name : {"NCCL_IB_GID_INDEX", "NCCL_IB_TC", "NCCL_IB_SL", "NCCL_IB_DISABLE", "NCCL_CROSS_NIC",
                           "NCCL_IB_QPS_PER_CONNECTION", "NCCL_IB_ROCE_VERSION_NUM"}) {
    const std::string text(trim(value_of(workload.settings, name).value_or("")));
    if (!text.empty() && !any_glob_match({"[0-9]*", "[-+][0-9]*"}, text)) {
      out.warn(name, {.message = workload.describe(name) + " is no number, so it is read as 0",
                      .fix = "Write the number alone, with no quotes."});
    }
  }
}

void judge_library(const Context& context, const Workload& kind, Findings& out) {
  const std::optional<WorkloadUse> workload = workload_to_judge(context, kind, out, false);
  if (!workload) {
    return;
  }
  if (!kind.uses_rdma(workload->settings)) {
    const char* name =
        nccl_number(workload->settings, "NCCL_IB_DISABLE").value_or(0) != 0 ? "NCCL_IB_DISABLE" : "NCCL_NET";
    out.add(workload->asked_for ? Status::fail : Status::warn, name,
            {.message = fmt::format("{} makes {} use TCP, and not RoCE", workload->describe(name), kind.title),
             .fix = fmt::format("Remove {}.", name)});
  }
  judge_numbers(*workload, out);
  report_ignored_lines(*workload, "NCCL allows no `export` and no spaces", out);
  if (out.items.empty()) {
    const auto version = workload->job->version_of(kind.name);
    out.pass(kind.title,
             {.message = version ? fmt::format("NCCL {} may use RDMA", *version) : "its settings allow RDMA"});
  }
}

void run(const Context& context, Findings& out) { judge_nccl_family(context, judge_library, out); }

const Registration registration{Check{
    .id = "nccl.settings",
    .title = "NCCL's settings allow RDMA, and are read as they were meant",
    .why = "NCCL falls back on TCP, and ignores a value or a line that it cannot read, without a warning. It need "
           "not be installed on the host.",
    .remedy = "Remove NCCL_IB_DISABLE. In nccl.conf, write NAME=value with no export, spaces or quotes.",
    .scopes = {Scope::node, Scope::image},
    .needs = {"job"},
    .run = run,
}};

}  // namespace
}  // namespace rocecheck::nccl_settings_check
