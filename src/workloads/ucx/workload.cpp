// What UCX chooses on a node.
#include "workloads/model/workload.h"

#include <fmt/format.h>

#include "rocecheck/text.h"
#include "workloads/model/answers.h"
#include "workloads/probes/job_files.h"
#include "workloads/ucx/model/ucx.h"

namespace rocecheck::ucx_workload_rules {
namespace {

/// The first entry of the best kind: v2 before v1, then IPv4 before IPv6. Up to 1.20, a link-local one counts like any
/// other.
int automatic_gid(const JobPort& seen, bool prefers_routable) {
  std::vector<Gid> table = seen.port.rdma->gids.or_assume({});
  const auto best = std::ranges::min_element(table, {}, [&](const Gid& gid) {
    return std::tuple(!gid.type.is(GidType::roce_v2), contains(gid.address, ':'), prefers_routable && !is_routable(gid),
                      gid.index);
  });
  return best == table.end() ? 0 : best->index;
}

std::vector<GidChoice> gids(const Job& job, const JobPort& port) {
  const Settings settings = job.settings.or_assume({});
  std::vector<GidChoice> choices;
  for (const std::string& variable : ucx_variables_for(settings, "GID_INDEX")) {
    if (const auto index = parse_integer(settings.at(variable).value); index >= 0) {
      choices.push_back(
          {static_cast<int>(std::min<std::int64_t>(*index, 65535)), variable, describe(settings, variable)});
    }
  }
  if (choices.empty()) {
    const auto version = job.version_of("ucx");
    const int index = automatic_gid(port, version && compare_versions(*version, "1.21") >= 0);
    const bool certain = version || index == automatic_gid(port, true);
    choices.push_back(
        {.index = index, .why = certain ? "its own choice" : "its own choice before 1.21", .certain = certain});
  }
  return choices;
}

int service_level(const Settings& settings) {
  const std::vector<std::string> variables = ucx_variables_for(settings, "SL");
  return variables.empty() ? 0 : static_cast<int>(parse_integer(settings.at(variables.back()).value).value_or(0) & 0xf);
}

std::vector<SettingsFile> files(const Settings& variables, const std::string& working_directory) {
  std::vector<SettingsFile> found;
  for (const std::string& directory : {working_directory, value_of(variables, "UCX_CONFIG_DIR").value_or(""),
                                       value_of(variables, "HOME").value_or(""), std::string("/etc/ucx")}) {
    if (!directory.empty()) {
      found.push_back({directory + "/ucx.conf", parse_ucx_conf});
    }
  }
  return found;
}

/// uct_ib_iface_roce_is_reachable. Each rank ranks the ports by their distance from itself, so one rail for each
/// message does not keep two ranks on the same rail.
std::optional<RailCrossing> crossing_of(const WorkloadCase& ucx) {
  constexpr const char* mode_variable = "UCX_IB_ROCE_REACHABILITY_MODE";
  constexpr const char* length_variable = "UCX_IB_ROCE_SUBNET_PREFIX_LEN";
  const std::string by_subnet = fmt::format(
      "set UCX_IB_ROCE_LOCAL_SUBNET=y, with the prefix length of a whole rail in {} if that has several subnets",
      length_variable);
  const auto version = ucx.use->job->version_of("ucx");
  const bool is_old = version && compare_versions(*version, "1.19") < 0;
  const std::string mode = is_old ? "" : lower(ucx.value(mode_variable));
  if (is_switched_on(ucx.value("UCX_IB_ROCE_LOCAL_SUBNET")) || (mode == "local_subnet" && version)) {
    const auto bits = parse_integer(ucx.value(length_variable));
    return bits ? std::optional(RailCrossing{.why = ucx.describe(length_variable),
                                             .advice = fmt::format("make {} that of one rail", length_variable),
                                             .prefix_bits = static_cast<int>(std::clamp<std::int64_t>(*bits, 0, 128))})
                : std::nullopt;
  }
  if (mode == "all") {
    return RailCrossing{.why = ucx.describe(mode_variable), .advice = by_subnet};
  }
  if (!version) {
    return RailCrossing{
        .status = Status::unknown, .why = "if UCX is older than 1.19, which `ucx_info -v` shows", .advice = by_subnet};
  }
  return is_old ? std::optional(
                      RailCrossing{.why = "UCX " + *version + " does not look at the routes", .advice = by_subnet})
                : std::nullopt;
}

void answer(WorkloadCase& ucx) {
  if (ucx.use) {
    ucx.crossing = crossing_of(ucx);
  }
  // Given the choice, it leaves RC for DC or UD in a large job. The alias `rc` allows UD for setting up alone.
  const std::string transports = ucx.value("UCX_TLS");
  const auto scales = [](const std::string& name) {
    return any_glob_match({"all", "ib", "ud*", "dc*"}, name) && !name.ends_with(":aux");
  };
  if (!transports.starts_with('^') && ucx_allows_rdma(transports) &&
      std::ranges::none_of(split(replaced(transports, "\\", ""), ','), scales)) {
    ucx.queue_pairs_per_peer = {1, ucx.describe("UCX_TLS") + " leaves it RC alone", "add dc or ud to UCX_TLS"};
  }
}

const Registration registration{Workload{
    .name = "ucx",
    .title = "UCX",
    .order = 30,
    .has_own_checks = true,
    .answer = answer,
    .mapped = "*/libucp.so*",
    .wheel = "libucx*",
    .prefixes = {"UCX_"},
    .reads = is_ucx_setting,
    .path_variables = {"UCX_CONFIG_DIR"},
    .files = files,
    .device_variable = "UCX_NET_DEVICES",
    .gid_variable = "UCX_IB_GID_INDEX",
    .class_variable = "UCX_IB_TRAFFIC_CLASS",
    .level_variable = "UCX_IB_SL",
    .finds_its_paths = true,
    .uses_rdma =
        [](const Settings& settings) { return ucx_allows_rdma(value_of(settings, "UCX_TLS").value_or("all")); },
    .selects = ucx_selects,
    .gids = gids,
    .classes = [](const Settings& settings) { return ucx_classes(settings); },
    .service_level = service_level,
}};

}  // namespace

}  // namespace rocecheck::ucx_workload_rules
