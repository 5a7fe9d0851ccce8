// The job that is to run here: its settings, its libraries and, with `--pid`, its process.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rocecheck/run.h"
#include "system/model/memlock.h"
#include "system/model/verbs.h"
#include "workloads/model/settings.h"

namespace rocecheck {

struct JobRequest {
  std::optional<int> pid;
  std::vector<std::string> env_files;
  Settings settings;  ///< From those files.
  ROCECHECK_FIELDS(pid, env_files, settings)
};

/// What a process with namespaces of its own sees of RDMA.
struct ProcessView {
  bool own_network = false;
  Seen<bool> rdma_visible;
  std::vector<Device> devices;  ///< With only those GIDs that carry its own addresses.
  std::map<std::string, std::vector<Gid>> foreign_gids;
  std::map<std::string, CharDevice> char_devices;
  Seen<RdmaCore> rdma_core;
  std::vector<std::string> netdevs;
  ROCECHECK_FIELDS(own_network, rdma_visible, devices, foreign_gids, char_devices, rdma_core, netdevs)
};

struct JobProcess {
  int pid = 0;
  Seen<std::string> name;
  std::optional<std::string> unit;
  Seen<Memlock> memlock;
  Seen<bool> isolated;  ///< It has other files or another network than rocecheck.
  std::optional<ProcessView> view;
  ROCECHECK_FIELDS(pid, name, unit, memlock, isolated, view)

  /// "process 4242 (python3)".
  std::string title() const { return "process " + std::to_string(pid) + " (" + name.or_assume("?") + ")"; }
};

/// A line of a configuration file that is meant to set a variable and does not.
struct IgnoredLine {
  std::string variable;
  std::string source;
  ROCECHECK_FIELDS(variable, source)
};

struct Software {
  std::optional<std::string> version;
  std::string source;
  bool loaded = false;  ///< By the job's process.
  ROCECHECK_FIELDS(version, source, loaded)
};

struct Job {
  std::optional<JobProcess> process;
  Seen<Settings> settings;  ///< What it ends up with. Missing if its environment or one of its files is unreadable.
  std::vector<IgnoredLine> ignored;
  std::map<std::string, Software> software;       ///< By a workload's name, `uccl` or `rdma-core`.
  std::map<std::string, Settings> fork_settings;  ///< For a fork of a library: the job's variables over its own files.
  std::vector<std::string> library_path;          ///< From `LD_LIBRARY_PATH`.
  ROCECHECK_FIELDS(process, settings, ignored, software, fork_settings, library_path)

  const ProcessView* view() const { return process && process->view ? &*process->view : nullptr; }
  std::optional<std::string> version_of(const std::string& name) const {
    return software.contains(name) ? software.at(name).version : std::nullopt;
  }
};

/// A running daemon whose limits batch jobs inherit.
struct BatchDaemon {
  std::string name;
  int pid = 0;
  std::optional<std::string> unit;
  Seen<Memlock> memlock;
  ROCECHECK_FIELDS(name, pid, unit, memlock)
};

inline constexpr Section<Run, JobRequest> job_request_section{"job"};
inline constexpr Section<Inventory, Job> job_section{"job"};
inline constexpr Section<Inventory, std::vector<BatchDaemon>> batch_daemons_section{"batch_daemons"};

/// Whether a check reads this variable. No other is recorded, so a report holds no secret.
bool is_job_setting(const std::string& name);
/// Whether it says where a job's configuration files or libraries are.
bool is_job_path(const std::string& name);

}  // namespace rocecheck
