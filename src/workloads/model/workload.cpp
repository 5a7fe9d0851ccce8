#include "workloads/model/workload.h"

#include <array>

#include "core/model/namespaces.h"
#include "node/model/roce_class.h"
#include "rocecheck/text.h"
#include "workloads/model/answers.h"

namespace rocecheck {
namespace {

/// An inventory that a check has made up, to try a fix on, has no job.
Seen<Settings> job_settings(const Inventory& inventory, const Workload& kind) {
  const Job* job = inventory.sections.find(job_section);
  return job != nullptr && job->settings ? Seen<Settings>(settings_for(*job, kind)) : Unseen{};
}

const Gid* find_slot(const std::vector<Gid>& gids, int index) {
  const auto found = std::ranges::find(gids, index, &Gid::index);
  return found == gids.end() ? nullptr : &*found;
}

std::vector<Gid> entries_for(const std::map<std::string, std::vector<Gid>>& by_port, const std::string& name) {
  return by_port.contains(name) ? by_port.at(name) : std::vector<Gid>{};
}

bool has_node(const std::map<std::string, CharDevice>& nodes, const Device& device) {
  return !nodes.contains(device.name) || !nodes.at(device.name).node_present.is(false);
}

std::vector<JobPort> ports_in_view(const Inventory& inventory, const ProcessView& view) {
  const std::vector<Port> on_host = ports_of(inventory);
  std::vector<JobPort> ports;
  for (const Device& device : view.devices) {
    for (const RdmaPort& rdma : device.ports) {
      const std::string name = device.name + "/" + std::to_string(rdma.number);
      const auto host = std::ranges::find(on_host, name, &Port::name);
      JobPort seen{.port = host != on_host.end() ? *host : Port{.name = name, .device = &device},
                   .foreign_gids = entries_for(view.foreign_gids, name),
                   .has_node = has_node(view.char_devices, device)};
      // To the host, a port that was handed to the container looks unused.
      seen.role = host != on_host.end() && host->rdma->role != Role::unused ? host->rdma->role : Role::fabric;
      seen.port.rdma = &rdma;
      if (view.own_network) {
        seen.port.stack.clear();
      }
      if (rdma.link_layer.is(LinkLayer::infiniband)) {
        seen.role = Role::infiniband;
      } else if (seen.role == Role::fabric && !seen.port.is_iwarp() && rdma.gids && seen.port.addresses().empty()) {
        seen.role = Role::unused;
      }
      ports.push_back(std::move(seen));
    }
  }
  return ports;
}

bool belongs_to(const Workload& kind, const std::string& variable) {
  const auto leads_it = [&](std::string_view prefix) { return variable.starts_with(prefix); };
  return std::ranges::any_of(kind.prefixes, leads_it) && variable != "NCCL_VERSION" && !is_job_path(variable);
}

bool is_loaded(const Job& job, const Workload& kind) {
  return job.software.contains(kind.name) && job.software.at(kind.name).loaded;
}

bool is_configured(const Job& job, const Workload& kind) {
  const auto is_its = [&](const std::string& name) { return belongs_to(kind, name); };
  const Settings settings = settings_for(job, kind);
  return std::ranges::any_of(settings, [&](const auto& entry) { return is_its(entry.first); }) ||
         std::ranges::any_of(job.ignored, is_its, &IgnoredLine::variable);
}

/// A fork and its original share their variables. They are the fork's if it is named or loaded, or has a file.
bool is_the_fork_in_use(const Job& job, const Run& run, const Workload& fork) {
  const Settings shared = job.settings.or_assume({});
  const auto is_from_its_file = [&](const auto& entry) {
    return !shared.contains(entry.first) || shared.at(entry.first).source != entry.second.source;
  };
  const Workload& original = *find_job_workload(fork.fork_of);
  return run.wants(fork.name) || is_loaded(job, fork) ||
         (!run.wants(original.name) && !is_loaded(job, original) &&
          std::ranges::any_of(settings_for(job, fork), is_from_its_file));
}

/// Whether settings that look like this library's are another's.
bool yields_its_settings(const Job& job, const Run& run, const Workload& kind) {
  if (*kind.fork_of != '\0') {
    return !is_the_fork_in_use(job, run, kind);
  }
  return std::ranges::any_of(job_workloads(), [&](const Workload* other) {
    return std::string_view(other->fork_of) == kind.name && is_the_fork_in_use(job, run, *other);
  });
}

/// Whether the job's own variables speak of the library. A file on the node may be meant for other jobs.
bool is_set_by_job(const Job& job, const JobRequest& request, const Workload& kind) {
  const auto is_its_own = [&](const auto& entry) {
    const bool by_process = request.pid && entry.second.source.starts_with("the environment");
    return belongs_to(kind, entry.first) && (by_process || request.settings.contains(entry.first));
  };
  return job.settings && std::ranges::any_of(*job.settings, is_its_own);
}

bool is_selected(const Workload& kind, const Settings& settings, const Port& port) {
  const auto devices = value_of(settings, device_variable_in(kind, settings));
  return kind.uses_rdma(settings) && (!devices || kind.selects(*devices, port));
}

}  // namespace

bool is_job_setting(const std::string& name) {
  const bool is_word = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
  const bool of_any_library = name == "PYTORCH_CUDA_ALLOC_CONF" || name == "PYTORCH_ALLOC_CONF" || is_job_size(name) ||
                              (is_word && name.ends_with("_GID_INDEX"));
  const auto reads_it = [&](const Workload& kind) { return kind.reads != nullptr && kind.reads(name); };
  return !is_job_path(name) && (of_any_library || std::ranges::any_of(registered<Workload>(), reads_it));
}

bool is_in_job(const Job& job, const Workload& kind) {
  return kind.reads != nullptr && (is_configured(job, kind) || is_loaded(job, kind));
}

Settings settings_for(const Job& job, const Workload& kind) {
  const Settings shared = job.settings.or_assume({});
  Settings settings = job.fork_settings.contains(kind.name) ? job.fork_settings.at(kind.name) : shared;
  if (kind.settle != nullptr) {
    kind.settle(settings);
  }
  return settings;
}

std::string recorded_value(const std::string& name, std::string value) {
  const auto names_a_host = [&](const Workload& kind) { return contains(kind.host_variables, name); };
  return !value.empty() && std::ranges::any_of(registered<Workload>(), names_a_host) ? "(set)" : std::move(value);
}

const char* device_variable_in(const Workload& kind, const Settings& settings) {
  const bool by_other =
      value_of(settings, kind.device_variable).value_or("").empty() && settings.contains(kind.other_device_variable);
  return by_other ? kind.other_device_variable : kind.device_variable;
}

bool is_job_path(const std::string& name) {
  const auto names_its_files = [&](const Workload& kind) { return contains(kind.path_variables, name); };
  return contains(std::array{"HOME", "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"}, name) ||
         std::ranges::any_of(registered<Workload>(), names_its_files);
}

const Gid* JobPort::gid_at(int index) const {
  const Gid* own = port.rdma->gids ? find_slot(*port.rdma->gids, index) : nullptr;
  return own != nullptr ? own : find_slot(foreign_gids, index);
}

bool JobPort::is_foreign(int index) const { return find_slot(foreign_gids, index) != nullptr; }

std::vector<JobPort> job_ports(const Inventory& inventory) {
  if (const ProcessView* view = inventory.sections.get(job_section).view()) {
    return ports_in_view(inventory, *view);
  }
  std::vector<JobPort> ports;
  const auto* namespaces = inventory.sections.find(namespaces_section);  // The checks of GIDs have it, through "ports".
  for (const Port& port : ports_of(inventory)) {
    ports.push_back({port, port.rdma->role,
                     namespaces != nullptr ? entries_for(namespaces->foreign_gids, port.name) : std::vector<Gid>{},
                     has_node(inventory.sections.get(kernel_support_section).char_devices, *port.device)});
  }
  return ports;
}

std::vector<JobPort> ports_taken(const Inventory& inventory, const Workload& kind, const Settings& settings) {
  std::vector<JobPort> ports = job_ports(inventory);
  std::erase_if(ports,
                [&](const JobPort& seen) { return !seen.is_usable() || !is_selected(kind, settings, seen.port); });
  return ports;
}

const std::vector<std::string>& known_workloads() {
  static const std::vector<std::string> names = registered_names<Workload>();
  return names;
}

bool wants_cm(const Run& run) {
  return std::ranges::any_of(registered<Workload>(),
                             [&](const Workload& kind) { return kind.needs_cm && run.wants(kind.name); });
}

std::vector<const Workload*> job_workloads() {
  std::vector<const Workload*> found;
  for (const Workload& kind : registered<Workload>()) {
    if (kind.gids != nullptr) {
      found.push_back(&kind);
    }
  }
  return found;
}

const Workload* find_job_workload(std::string_view name) {
  const auto* kind = find_registered<Workload>(name);
  return kind != nullptr && kind->gids != nullptr ? kind : nullptr;
}

std::optional<WorkloadUse> find_workload(const Inventory& inventory, const Run& run, const Workload& kind) {
  const Job& job = inventory.sections.get(job_section);
  const JobRequest& request = run.sections.get(job_request_section);
  const bool configured =
      (is_configured(job, kind) && !yields_its_settings(job, run, kind)) || carries_the_job(inventory, run, kind);
  const bool loaded = is_loaded(job, kind);
  const bool wanted = is_wanted(inventory, run, kind);
  if (!wanted && !configured && !loaded) {
    return std::nullopt;
  }
  const bool pointed_at =
      (request.pid || !request.env_files.empty()) && (wanted || loaded || is_set_by_job(job, request, kind));

  const bool not_visible = !configured && kind.runs_in_containers;
  WorkloadUse workload{.kind = &kind,
                       .job = &job,
                       .settings = settings_for(job, kind),
                       .asked_for = wanted || pointed_at,
                       .settled = job.settings && (pointed_at || (wanted && !not_visible))};
  workload.ports = ports_taken(inventory, kind, workload.settings);
  return workload;
}

void conclude_job(Inventory& inventory, const Run& run) {
  Job& job = inventory.sections.edit(job_section);
  if (!job.settings) {
    return;
  }
  for (const auto& [name, setting] : run.sections.get(job_request_section).settings) {
    if (is_job_setting(name)) {
      (*job.settings)[name] = setting;
      for (auto& [fork, settings] : job.fork_settings) {
        settings[name] = setting;
      }
    }
  }
  std::vector<WorkloadClass>& classes = inventory.workload_classes;
  for (const Workload* kind : job_workloads()) {
    std::erase_if(classes, [&](const WorkloadClass& entry) { return entry.workload == kind->name; });
    const std::optional<WorkloadUse> workload = find_workload(inventory, run, *kind);
    for (const WorkloadClass& entry : workload ? kind->classes(workload->settings) : std::vector<WorkloadClass>{}) {
      if (workload->settled || !entry.source.ends_with("'s default")) {
        classes.push_back(entry);
      }
    }
  }
}

std::vector<WorkloadClass> classes_on(const Inventory& inventory, const Port& port) {
  std::vector<WorkloadClass> classes = inventory.workload_classes;
  std::erase_if(classes, [&](const WorkloadClass& entry) {
    const Workload* kind = find_job_workload(entry.workload);
    const Seen<Settings> settings = kind != nullptr ? job_settings(inventory, *kind) : Unseen{};
    return port.rdma->forced_tclass || (settings && !is_selected(*kind, *settings, port));
  });
  return classes;
}

Classified classify_workload(const Inventory& inventory, const Profiles& profiles, const Port& port,
                             const Netdev& physical, const WorkloadClass& sent) {
  Classified result = classify(inventory, profiles, port, physical, sent.tclass);
  if (const Workload* kind = find_job_workload(sent.workload); kind != nullptr && result.yields_to_service_level) {
    result.priority = kind->service_level(job_settings(inventory, *kind).or_assume({})) & 7;
  }
  return result;
}

}  // namespace rocecheck
