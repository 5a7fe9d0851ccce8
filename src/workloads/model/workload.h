// What a workload will do on this node: the ports, GIDs and traffic classes that its settings select.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "node/model/roce_class.h"
#include "rocecheck/registry.h"
#include "workloads/model/job.h"

namespace rocecheck {

/// A port as the job sees it.
struct JobPort {
  Port port;
  Role role = Role::fabric;
  std::vector<Gid> foreign_gids;  ///< Entries that it can read and that belong to another network namespace.
  bool has_node = true;           ///< libibverbs ignores a device whose node is missing from /dev.

  bool is_usable() const { return has_node && !port.is_down(); }
  /// The entry in this slot, the job's own or foreign. Null for an empty slot.
  const Gid* gid_at(int index) const;
  bool is_foreign(int index) const;
  /// Whether it is a RoCE port of the fabric.
  bool is_judged() const { return role == Role::fabric && !port.is_iwarp(); }
};

/// Every port that the job sees. They point into the inventory.
std::vector<JobPort> job_ports(const Inventory& inventory);

/// The slot of the GID table that a workload takes.
struct GidChoice {
  int index = 0;
  std::string variable;  ///< Empty if the library chooses.
  std::string why;       ///< Such as "NCCL_IB_GID_INDEX=3 in /etc/nccl.conf".
  bool certain = true;   ///< False if it depends on a version that was not seen.
};

/// What a configuration file of a job sets.
struct ConfigFile {
  Settings settings;
  std::vector<IgnoredLine> ignored;
};

struct SettingsFile {
  std::string path;
  ConfigFile (*parse)(std::string_view text, const std::string& path) = nullptr;
};

class WorkloadReader;
struct WorkloadCase;

/// All that is particular to one workload. Each has a folder in `src/workloads/`, which registers one.
struct Workload {
  const char* name = "";  ///< For `--workload` and the policy.
  const char* title = "";
  int order = 0;
  bool needs_cm = false;

  bool has_own_checks = false;  ///< An area of its own judges its settings, devices, GID and class.

  /// Records what its files and the kernel show. For a library it runs only if there is a sign of it in the job.
  void (*read)(WorkloadReader& reader) = nullptr;
  /// Works out what it will do. It reads nothing, so a saved report can be judged for another job.
  void (*answer)(WorkloadCase& workload) = nullptr;
  const char* rdma_advice = "";   ///< How to move it from TCP to RDMA.
  const char* class_option = "";  ///< For a user of RDMA CM: its own setting of the traffic class, if it has one.
  std::vector<std::string_view> carriers;  ///< The workloads that may move its data.
  bool launches_others = false;

  // For a library.
  const char* mapped = "";                 ///< A glob on the path of its code in a process.
  const char* wheel = "";                  ///< A glob on its Python package.
  std::vector<std::string_view> prefixes;  ///< Of the variables that show that a job uses it.
  const char* fork_of = "";                ///< It takes that library's variables, but has files of its own.

  /// Whether a check reads this variable. No other is recorded.
  bool (*reads)(const std::string& variable) = nullptr;
  std::vector<std::string_view> path_variables;  ///< Those that say where its files are.
  std::vector<std::string_view> host_variables;  ///< Those that name a host. Only that they are set is recorded.
  /// In falling order of precedence, all below the job's own variables.
  std::vector<SettingsFile> (*files)(const Settings& variables, const std::string& working_directory) = nullptr;
  /// For a library that ranks a file above its variables: leaves each with the value that counts.
  void (*settle)(Settings& settings) = nullptr;

  // For a library that picks its own device, GID and class, without RDMA CM.
  const char* device_variable = "";
  const char* other_device_variable = "";  ///< It counts if the first is not set.
  bool uses_both_lists = false;            ///< Or the second counts anyway, for another part of the library.
  const char* gid_variable = "";
  const char* class_variable = "";
  const char* level_variable = "";
  bool runs_in_containers = false;  ///< Mostly, so that a host with no setting for it says nothing of its jobs.
  bool finds_its_paths = false;     ///< Left to choose, it ignores ports that reach no peer.
  /// Whether the settings leave it any RDMA transport.
  bool (*uses_rdma)(const Settings& settings) = nullptr;
  bool (*selects)(const std::string& devices, const Port& port) = nullptr;
  std::vector<GidChoice> (*gids)(const Job& job, const JobPort& port) = nullptr;
  std::vector<WorkloadClass> (*classes)(const Settings& settings) = nullptr;
  int (*service_level)(const Settings& settings) = nullptr;

  int rank() const { return order; }
};

/// The libraries that pick their own device, GID and class by a job's variables.
std::vector<const Workload*> job_workloads();
/// Null for any other name.
const Workload* find_job_workload(std::string_view name);
inline const Workload& nccl_workload() { return *find_job_workload("nccl"); }
inline const Workload& ucx_workload() { return *find_job_workload("ucx"); }

/// Whether `--workload` or the policy names it, or one whose data it moves.
bool is_wanted(const Inventory& inventory, const Run& run, const Workload& kind);

/// Whether the job's settings speak of the library, or its process has loaded it.
bool is_in_job(const Job& job, const Workload& kind);

/// What a report may hold of a variable's value.
std::string recorded_value(const std::string& name, std::string value);

/// The job's variables over the files that this library reads.
Settings settings_for(const Job& job, const Workload& kind);

/// The variable that selects its devices under these settings.
const char* device_variable_in(const Workload& kind, const Settings& settings);

/// Those that it uses under these settings.
std::vector<JobPort> ports_taken(const Inventory& inventory, const Workload& kind, const Settings& settings);

/// A workload as this node will run it.
struct WorkloadUse {
  const Workload* kind = nullptr;
  const Job* job = nullptr;
  Settings settings;
  bool asked_for = false;      ///< By `--workload`, the policy, `--pid` or `--env-file`, and not just found configured.
  bool settled = false;        ///< The job's settings are visible, so one that is missing takes its default.
  std::vector<JobPort> ports;  ///< Those that it will use. None if it uses no RDMA.

  std::string describe(const std::string& variable) const { return rocecheck::describe(settings, variable); }
};

/// Nothing unless the library is asked for, configured, or loaded by the job's process.
std::optional<WorkloadUse> find_workload(const Inventory& inventory, const Run& run, const Workload& kind);

/// Lays `--env-file` over the job's settings, and records the classes in which the job will send.
void conclude_job(Inventory& inventory, const Run& run);

/// The workloads' classes that this port carries. None where the driver forces one class on every queue pair.
std::vector<WorkloadClass> classes_on(const Inventory& inventory, const Port& port);

/// As `classify`, for one workload. On a port that trusts the VLAN tag, UCX and NCCL put their service level in it.
Classified classify_workload(const Inventory& inventory, const Profiles& profiles, const Port& port,
                             const Netdev& physical, const WorkloadClass& sent);

/// A number as NCCL reads it: like C, so `0x6a` is hex and `010` is octal. Other text is 0. Nothing if it is unset.
std::optional<std::int64_t> nccl_number(const Settings& settings, const std::string& variable);
/// Whether an entry of a list such as `NCCL_IB_HCA` or `NCCL_SOCKET_IFNAME` names this device or interface.
bool nccl_entry_names(const std::string& list, const std::string& entry, const std::string& name);
/// The entries of such a list, without the `^` and `=` that may lead it.
std::vector<std::string> nccl_entries(const std::string& list);

}  // namespace rocecheck
