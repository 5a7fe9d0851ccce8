// How NCCL reads its settings, and what it chooses without them.
#include "workloads/model/workload.h"

#include <fmt/format.h>

#include <cstdlib>

#include "core/model/address.h"
#include "rocecheck/text.h"
#include "workloads/model/answers.h"
#include "workloads/nccl/rules.h"
#include "workloads/probes/job_files.h"
#include "workloads/reader/reader.h"

namespace rocecheck {
namespace {

constexpr const char* first_to_choose_a_gid = "2.21";

bool uses_rdma(const Settings& settings) {
  return nccl_number(settings, "NCCL_IB_DISABLE").value_or(0) == 0 &&
         lower(value_of(settings, "NCCL_NET").value_or("")) != "socket";
}

bool selects(const std::string& devices, const Port& port) {
  const std::vector<std::string> entries = nccl_entries(devices);
  const auto names_it = [&](const std::string& entry) {
    const std::vector<std::string> parts = split(entry, ':');
    const std::int64_t number =
        parts.size() > 1 ? parse_integer(parts[1]).value_or(port.rdma->number) : port.rdma->number;
    return number == port.rdma->number && nccl_entry_names(devices, entry, port.device->name);
  };
  return (entries.empty() || std::ranges::any_of(entries, names_it)) != devices.starts_with('^');
}

/// It starts at slot 0, moves to the first entry of the wanted family, and from there to one of the wanted version.
int nccl_automatic_gid(const Settings& settings, const JobPort& seen, const std::string& prefix) {
  const bool wants_ipv4 = value_of(settings, prefix + "_IB_ADDR_FAMILY") != "AF_INET6";
  const GidType version =
      nccl_number(settings, prefix + "_IB_ROCE_VERSION_NUM") == 1 ? GidType::roce_v1 : GidType::roce_v2;
  const std::string range_text = value_of(settings, prefix + "_IB_ADDR_RANGE").value_or("");
  const auto range = range_text.find('/') != std::string::npos ? Address::parse(range_text) : std::nullopt;
  const auto address_of = [](const Gid* gid) {
    return Address::parse(gid != nullptr ? gid->address : "::").value_or(Address{});
  };
  const auto is_usable = [](const Address& address) {
    return !address.is_zero() && (address.is_ipv4() || !address.is_link_local());
  };

  std::vector<Gid> table = seen.port.rdma->gids.or_assume({});
  table.insert(table.end(), seen.foreign_gids.begin(), seen.foreign_gids.end());
  std::ranges::sort(table, {}, &Gid::index);
  const Gid* chosen = seen.gid_at(0);
  for (const Gid& candidate : table) {
    const Address address = address_of(&candidate);
    if (address.is_ipv4() != wants_ipv4 || (range && range->is_ipv4() == wants_ipv4 && !range->covers(address))) {
      continue;
    }
    const bool settled = chosen != nullptr && chosen->type.is(version) && is_usable(address_of(chosen));
    if (address_of(chosen).is_ipv4() != wants_ipv4 || (!settled && is_usable(address) && candidate.type.is(version))) {
      chosen = &candidate;
    }
  }
  return chosen != nullptr ? chosen->index : 0;
}

std::vector<GidChoice> gids(const Job& job, const JobPort& port) {
  const auto version = job.version_of("nccl");
  const bool is_old = version && compare_versions(*version, first_to_choose_a_gid) < 0;
  return nccl_gids(job.settings.or_assume({}), port, is_old ? "NCCL " + *version : "");
}

bool reads(const std::string& variable) {
  return contains(std::array{"NCCL_IB_HCA", "NCCL_IB_TC", "NCCL_IB_SL", "NCCL_IB_DISABLE", "NCCL_IB_ROCE_VERSION_NUM",
                             "NCCL_IB_ADDR_FAMILY", "NCCL_IB_ADDR_RANGE", "NCCL_IB_QPS_PER_CONNECTION",
                             "NCCL_IB_SUBNET_AWARE_ROUTING", "NCCL_NET", "NCCL_SOCKET_IFNAME", "NCCL_CROSS_NIC",
                             "NCCL_PXN_DISABLE", "NCCL_GIN_TYPE", "NCCL_VERSION"},
                  variable);
}

std::vector<SettingsFile> files(const Settings& variables, const std::string& working_directory) {
  std::vector<SettingsFile> found;
  if (const auto named = value_of(variables, "NCCL_CONF_FILE"); named && !named->empty()) {
    found.push_back({named->starts_with('/') ? *named : working_directory + "/" + *named, parse_nccl_conf});
  } else if (const auto home = value_of(variables, "HOME")) {
    found.push_back({*home + "/.nccl.conf", parse_nccl_conf});
  }
  found.push_back({"/etc/nccl.conf", parse_nccl_conf});
  return found;
}

/// Ranks on one node meet in /dev/shm. Only a container's default size is recorded, and only if it has several GPUs.
void read(WorkloadReader& reader) {
  std::vector<ConfigLine> mounts = reader.lines("/proc/mounts");
  if (mounts.empty()) {
    mounts = reader.lines("/proc/1/mounts");  // From outside a container, its /proc has no `self`.
  }
  bool is_small = false;
  for (const ConfigLine& line : mounts) {
    if (const std::vector<std::string> row = words(line.text); row.size() > 3 && row[1] == "/dev/shm") {
      is_small = field(parse_options(row[3]), "size") == "65536k";
    }
  }
  const auto has_several = [&](const char* folder, const char* glob) {
    return std::ranges::count_if(reader.list(folder), [&](const std::string& name) { return glob_match(glob, name); }) >
           1;
  };
  if (is_small && (has_several("/dev", "nvidia[0-9]*") || has_several("/dev/dri", "renderD*"))) {
    reader.facts.settings["small shared memory"] = {"64 MiB", "/proc/mounts"};
  }
}

void answer(WorkloadCase& nccl) {
  if (nccl.settings.contains("small shared memory")) {
    nccl.say(
        Question::limits, Status::warn,
        "/dev/shm has a container's default of 64 MiB, which the ranks of several GPUs can fill as they start",
        "Start the container with --shm-size=1g or more. In Kubernetes, mount an emptyDir of medium Memory there.");
  }
  const auto number = [&](const char* variable) { return nccl_number(nccl.settings, variable); };
  // Without PXN, sends between GPUs of different rails cross the network whatever NCCL_CROSS_NIC says.
  if ((number("NCCL_CROSS_NIC") != 0 || number("NCCL_PXN_DISABLE").value_or(0) != 0) &&
      number("NCCL_IB_SUBNET_AWARE_ROUTING").value_or(0) == 0) {
    nccl.crossing = {.status = number("NCCL_CROSS_NIC") == 1 ? Status::fail : Status::warn,
                     .why = nccl.describe("NCCL_CROSS_NIC"),
                     .advice = "set NCCL_CROSS_NIC=0 and leave PXN on"};
  }
}

const Registration registration{nccl_record()};

}  // namespace

Workload nccl_record() {
  return {
      .name = "nccl",
      .title = "NCCL",
      .order = 20,
      .has_own_checks = true,
      .read = read,
      .answer = answer,
      .mapped = "*/libnccl.so*",
      .wheel = "nvidia_nccl*",
      .prefixes = {"NCCL_"},
      .reads = reads,
      .path_variables = {"NCCL_CONF_FILE"},
      .files = files,
      .device_variable = "NCCL_IB_HCA",
      .gid_variable = "NCCL_IB_GID_INDEX",
      .class_variable = "NCCL_IB_TC",
      .level_variable = "NCCL_IB_SL",
      .runs_in_containers = true,
      .uses_rdma = uses_rdma,
      .selects = selects,
      .gids = gids,
      .classes = [](const Settings& settings) { return class_by_variable(nccl_workload(), settings); },
      .service_level = [](const Settings& settings) { return level_by_variable(nccl_workload(), settings); },
  };
}

GidChoice nccl_own_gid(const Settings& settings, const JobPort& port, const std::string& prefix) {
  std::string why = "its own choice";
  for (const char* hint : {"_IB_ROCE_VERSION_NUM", "_IB_ADDR_FAMILY", "_IB_ADDR_RANGE"}) {
    why += settings.contains(prefix + hint) ? ", with " + describe(settings, prefix + hint) : "";
  }
  const Gid* best = port.port.best_gid();
  if (best != nullptr && contains(best->address, ':') && !settings.contains(prefix + "_IB_ADDR_FAMILY")) {
    why += ": it looks for IPv4 unless " + prefix + "_IB_ADDR_FAMILY=AF_INET6";
  }
  return {.index = nccl_automatic_gid(settings, port, prefix), .why = why};
}

std::vector<GidChoice> nccl_gids(const Settings& settings, const JobPort& port, const std::string& old_release) {
  const char* variable = nccl_workload().gid_variable;
  if (const auto index = nccl_number(settings, variable); index >= 0) {
    return {{static_cast<int>(std::min<std::int64_t>(*index, 65535)), variable, describe(settings, variable)}};
  }
  return {old_release.empty() ? nccl_own_gid(settings, port, "NCCL")
                              : GidChoice{.why = "the default of " + old_release}};
}

std::vector<WorkloadClass> class_by_variable(const Workload& kind, const Settings& settings) {
  const char* variable = kind.class_variable;
  if (const auto tclass = nccl_number(settings, variable); tclass >= 0) {
    return {
        {kind.name, static_cast<int>(*tclass & 0xff), fmt::format("{} in {}", variable, settings.at(variable).source)}};
  }
  return {{kind.name, 0, fmt::format("{}'s default", kind.title)}};
}

int level_by_variable(const Workload& kind, const Settings& settings) {
  return static_cast<int>(std::max<std::int64_t>(nccl_number(settings, kind.level_variable).value_or(0), 0) & 0xf);
}

std::optional<std::int64_t> nccl_number(const Settings& settings, const std::string& variable) {
  const std::string text = value_of(settings, variable).value_or("");
  return text.empty() ? std::nullopt : std::optional<std::int64_t>(std::strtoll(text.c_str(), nullptr, 0));
}

std::vector<std::string> nccl_entries(const std::string& list) {
  std::string_view rest = list;
  for (const char mark : {'^', '='}) {
    rest.remove_prefix(rest.starts_with(mark) ? 1 : 0);
  }
  std::vector<std::string> entries = split(rest, ',');
  std::erase(entries, "");
  return entries;
}

bool nccl_entry_names(const std::string& list, const std::string& entry, const std::string& name) {
  const std::string wanted = entry.substr(0, entry.find(':'));
  return list.starts_with('=') || list.starts_with("^=") ? name == wanted : name.starts_with(wanted);
}

}  // namespace rocecheck
