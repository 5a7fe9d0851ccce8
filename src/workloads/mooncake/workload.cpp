// Mooncake's transfer engine and store. Source: Mooncake, mooncake-transfer-engine/src and mooncake_config.py.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "rocecheck/text.h"
#include "workloads/nccl/rules.h"
#include "workloads/reader/gpu_memory.h"

namespace rocecheck::mooncake_workload_rules {
namespace {

constexpr const char* segment_variable = "MOONCAKE_GLOBAL_SEGMENT_SIZE";
constexpr const char* buffer_variable = "MOONCAKE_LOCAL_BUFFER_SIZE";
constexpr const char* protocol_variable = "MOONCAKE_PROTOCOL";
constexpr const char* master_variable = "MOONCAKE_MASTER";
constexpr const char* peer_memory_variable = "WITH_NVIDIA_PEERMEM";
constexpr const char* protocol_in_file = "store.protocol";

/// The keys of the store's file, each with the variable that stands for it when there is no file.
constexpr std::array store_keys{std::pair("protocol", protocol_variable), std::pair("device_name", "MOONCAKE_DEVICE"),
                                std::pair("global_segment_size", segment_variable),
                                std::pair("local_buffer_size", buffer_variable)};

const Workload& mooncake() { return *find_job_workload("mooncake"); }

bool reads(const std::string& variable) {
  return contains(
      std::array{"MC_IB_TC", "MC_IB_SL", "MC_MTU", "MC_TE_FILTERS", "MC_FORCE_TCP", protocol_variable, master_variable,
                 peer_memory_variable, "MC_IB_PORT", "MC_NIC_PEER_AFFINITY", "MOONCAKE_DEVICE", segment_variable,
                 buffer_variable, "MC_MAX_MR_SIZE", "MC_ENABLE_DEST_DEVICE_AFFINITY", "MC_ENABLE_HCA_PEER_AFFINITY"},
      variable);
}

/// The store's file. Its protocol is tcp unless it says otherwise.
ConfigFile parse_store_config(std::string_view text, const std::string& path) {
  ConfigFile file;
  const std::vector<ConfigObject> objects = parse_objects(std::string(text), path);
  if (!objects.empty()) {
    const Fields& fields = objects.front().fields;
    file.settings[protocol_in_file] = {"tcp", path + ", by default"};
    for (const auto& [key, variable] : store_keys) {
      if (!field(fields, key).empty()) {
        file.settings[fmt::format("store.{}", key)] = {fields.at(key), path};
      }
    }
  }
  return file;
}

/// load_from_env: given a file, the store reads none of its variables, even for a key that the file lacks.
void settle(Settings& settings) {
  if (!settings.contains(protocol_in_file)) {
    return;
  }
  for (const auto& [key, variable] : store_keys) {
    settings.erase(variable);
    if (const auto in_file = settings.find(fmt::format("store.{}", key)); in_file != settings.end()) {
      settings[variable] = in_file->second;
    }
  }
}

std::vector<SettingsFile> files(const Settings& variables, const std::string& working_directory) {
  const std::string path = value_of(variables, "MOONCAKE_CONFIG_PATH").value_or("");
  if (path.empty()) {
    return {};
  }
  return {{path.starts_with('/') ? path : working_directory + "/" + path, parse_store_config}};
}

std::string protocol_of(const Settings& settings) {
  return lower(trim(value_of(settings, protocol_variable).value_or("rdma")));
}

bool uses_rdma(const Settings& settings) {
  return !settings.contains("MC_FORCE_TCP") && protocol_of(settings) != "tcp";
}

/// Unlike NCCL, it reads decimal digits alone, and ignores a number that is out of range.
std::vector<WorkloadClass> classes(const Settings& settings) {
  const std::string text = value_of(settings, "MC_IB_TC").value_or("");
  const std::int64_t tclass = std::strtoll(text.c_str(), nullptr, 10);
  if (text.empty()) {
    return class_by_variable(mooncake(), settings);
  }
  const bool is_taken = tclass >= 0 && tclass <= 255;
  const bool is_as_meant = is_taken && nccl_number(settings, "MC_IB_TC") == tclass;
  return {{mooncake().name, is_taken ? static_cast<int>(tclass) : 0,
           fmt::format("MC_IB_TC in {}{}", settings.at("MC_IB_TC").source,
                       is_as_meant ? "" : ", which must be a decimal number up to 255")}};
}

bool selects(const std::string& devices, const Port& port) {
  const std::vector<std::string> names = words(replaced(devices, ",", " "));
  return names.empty() || devices.starts_with("auto") || contains(devices, '{') || contains(names, port.device->name);
}

/// Left to itself it takes the first RoCE v2 entry, IPv4 before IPv6. Releases differ over a port with IPv6 alone.
std::vector<GidChoice> gids(const Job& job, const JobPort& port) {
  const Settings settings = job.settings.or_assume({});
  for (const char* variable : {"MC_GID_INDEX", "NCCL_IB_GID_INDEX"}) {
    if (const auto index = parse_integer(value_of(settings, variable).value_or("")); index >= 0) {
      return {{static_cast<int>(std::min<std::int64_t>(*index, 65535)), variable, describe(settings, variable)}};
    }
  }
  const std::vector<Gid> table = port.port.rdma->gids.or_assume({});
  const auto first = std::ranges::min_element(table, {}, [](const Gid& gid) {
    return std::tuple(!gid.type.is(GidType::roce_v2), contains(gid.address, ':'), gid.index);
  });
  return {{.index = first == table.end() ? 0 : first->index, .why = "the choice of most releases", .certain = false}};
}

void read(WorkloadReader& reader) {
  const std::string path = value_of(reader.variables, "MOONCAKE_CONFIG_PATH").value_or("");
  if (!path.empty() && (!path.starts_with('/') || reader.files.kind(path).missing(Gap::absent))) {
    reader.facts.settings["absent file"] = reader.variables.at("MOONCAKE_CONFIG_PATH");
  }
  read_gpu_memory(reader);
}

std::optional<std::string> version_of(const WorkloadCase& engine) {
  return engine.inventory->sections.get(job_section).version_of("mooncake");
}

/// Such as `80gb`, `1.5 T` or a count of bytes. Zero if it is not set.
std::uint64_t bytes_in(const WorkloadCase& engine, const char* variable) {
  std::string text = lower(trim(engine.value(variable)));
  if (text.ends_with('b')) {
    text.pop_back();
  }
  const std::size_t unit = text.empty() ? std::string::npos : std::string_view("kmgt").find(text.back());
  const bool has_unit = unit != std::string::npos;
  const double bytes = std::ldexp(parse_real(trim(text.substr(0, text.size() - (has_unit ? 1 : 0)))).value_or(0),
                                  has_unit ? 10 * static_cast<int>(unit + 1) : 0);
  return bytes > 0 ? static_cast<std::uint64_t>(std::min(bytes, 0x1p52)) : 0;
}

constexpr std::uint64_t stock_region_bytes = std::uint64_t{1} << 40;

struct RegionLimit {
  std::uint64_t bytes = stock_region_bytes;
  std::string whose = "its own limit";
  bool all_seen = true;
};

/// updateGlobalConfig takes the least `max_mr_size` of its devices.
RegionLimit region_limit(const WorkloadCase& engine) {
  RegionLimit least;
  if (const auto chosen = parse_integer(engine.value("MC_MAX_MR_SIZE")); chosen > 0) {
    least = {static_cast<std::uint64_t>(*chosen), engine.describe("MC_MAX_MR_SIZE")};
  }
  for (const JobPort& seen : engine.use->ports) {
    const std::uint64_t limit = seen.port.device->limits.value_or(DeviceLimits{}).max_mr_size;
    least.all_seen = least.all_seen && limit > 0;
    if (limit > 0 && limit < least.bytes) {
      least.bytes = limit;
      least.whose = "the max_mr_size of " + seen.port.device->name;
    }
  }
  return least;
}

/// Up to 0.3.12 the engine registers only the start of a buffer that is too large, or the store refuses it. From 0.3.5
/// the store splits its segment, but not its local buffer.
void judge_regions(WorkloadCase& engine) {
  const auto version = version_of(engine);
  const auto may_predate = [&](const char* release) { return !version || compare_versions(*version, release) < 0; };
  const auto [most, whose, all_seen] = region_limit(engine);
  if (!may_predate("0.3.13")) {
    return;
  }
  const std::string region = fmt::format("one memory region holds at most {} ({})", byte_size(most), whose);
  for (const auto& [variable, fixed, unsure] :
       {std::tuple{buffer_variable, "0.3.13", Status::warn}, {segment_variable, "0.3.5", Status::unknown}}) {
    if (bytes_in(engine, variable) > most && may_predate(fixed)) {
      engine.say(Question::limits, version ? Status::fail : unsure,
                 fmt::format("{}, but {}, and {} does not split it", engine.describe(variable), region,
                             version ? "release " + *version : fmt::format("a release before {}", fixed)),
                 fmt::format("Make it at most {} bytes, or use a newer Mooncake.", most));
      return;
    }
  }
  if (most < stock_region_bytes) {
    engine.say(Question::limits, Status::unknown,
               region + ". Up to 0.3.12, transfers fail past that point of a larger buffer, such as a KV cache",
               "Keep each buffer that the program registers below that size, or use a newer Mooncake.");
  } else if (!all_seen && engine.settings.contains(buffer_variable)) {
    engine.say(Question::limits, Status::unknown, "the largest memory region of its adapters was not seen");
  }
}

void judge_memory(WorkloadCase& engine) {
  std::set<const Device*> devices;
  for (const JobPort& seen : engine.use->ports) {
    devices.insert(seen.port.device);
  }
  const std::uint64_t bytes = bytes_in(engine, segment_variable) + bytes_in(engine, buffer_variable);
  engine.registered_bytes = {
      static_cast<std::int64_t>(bytes * std::min<std::size_t>(devices.size(), 512)),
      fmt::format("its store's {}, with each of {}", byte_size(bytes), counted(devices.size(), "adapter")),
      "give it a smaller segment or fewer devices"};
  judge_regions(engine);
}

void judge_protocol(WorkloadCase& engine) {
  const Settings& settings = engine.settings;
  const std::string fix =
      settings.contains(protocol_in_file)
          ? "Set the protocol to rdma in that file. Given a file, the store ignores MOONCAKE_PROTOCOL."
          : "Set MOONCAKE_PROTOCOL=rdma.";
  const bool has_store = !engine.value(master_variable).empty() || settings.contains(segment_variable) ||
                         settings.contains(buffer_variable);
  if (settings.contains("MC_FORCE_TCP")) {
    engine.say(Question::fallback, Status::fail,
               engine.describe("MC_FORCE_TCP") + " makes it use TCP, whatever the value", "Unset MC_FORCE_TCP.");
  } else if (!uses_rdma(settings)) {
    engine.say(Question::fallback, Status::fail, engine.describe(protocol_variable) + " makes its store use TCP", fix);
  } else if (protocol_of(settings) != "rdma") {
    engine.say(Question::fallback, Status::warn, engine.describe(protocol_variable) + " is not its protocol for RoCE",
               fix);
  } else if (has_store && !settings.contains(protocol_variable)) {
    engine.say(Question::fallback, Status::warn,
               "its store is set up, but MOONCAKE_PROTOCOL is not set, and Mooncake's own default is tcp", fix);
  }
}

/// It opens the same port of every device.
void judge_port_number(WorkloadCase& engine) {
  const auto number = parse_integer(engine.value("MC_IB_PORT"));
  const auto has_it = [&](const JobPort& seen) { return seen.port.rdma->number == number; };
  if (number > 0 && number < 256 && std::ranges::none_of(engine.use->ports, has_it)) {
    engine.say(Question::devices, Status::fail,
               engine.describe("MC_IB_PORT") + ", and none of its devices has that port up",
               fmt::format("Set MC_IB_PORT={}.", engine.use->ports.front().port.rdma->number));
  }
}

/// It never goes from one way to the other. The choice was an option of the build before 0.3.11, which alone prefers
/// DMA-BUF. It only warns, since a store in host memory needs neither.
void judge_gpu_memory(WorkloadCase& engine) {
  const auto version = version_of(engine);
  const bool is_fixed = version && compare_versions(*version, "0.3.11") < 0;
  const bool by_dma_buf = engine.settings.contains(peer_memory_variable)
                              ? !is_fixed && !is_switched_on(engine.value(peer_memory_variable))
                              : version == "0.3.11";
  if (by_dma_buf ? lacks_dma_buf_too(engine) : lacks_peer_memory(engine)) {
    engine.say(
        Question::load, Status::warn,
        by_dma_buf ? "it cannot register GPU memory: it asks for DMA-BUF, which needs the open GPU driver"
                   : "it cannot register GPU memory: nvidia_peermem is not loaded, and it tries DMA-BUF only if told",
        "Load nvidia_peermem, and leave WITH_NVIDIA_PEERMEM unset. Or, from 0.3.11 and with the open GPU driver, "
        "set WITH_NVIDIA_PEERMEM=0.");
  }
}

void answer(WorkloadCase& engine) {
  if (engine.use && !engine.use->ports.empty()) {
    judge_memory(engine);
    judge_port_number(engine);
    judge_gpu_memory(engine);
  }
  // The first counts whatever its value. With both, it takes neither. The second does nothing without a table.
  const bool by_table = is_switched_on(engine.value("MC_ENABLE_HCA_PEER_AFFINITY"));
  if (engine.settings.contains("MC_ENABLE_DEST_DEVICE_AFFINITY") == by_table ||
      (by_table && engine.value("MC_NIC_PEER_AFFINITY").empty())) {
    engine.crossing = {
        .why = "it chooses the peer's port without regard to its own",
        .advice = fmt::format(
            "{}set MC_ENABLE_DEST_DEVICE_AFFINITY=1, and give each rail's device the same name on every node",
            by_table ? "unset MC_ENABLE_HCA_PEER_AFFINITY, " : "")};
  }
  if (engine.settings.contains("absent file") && !engine.settings.contains(protocol_in_file)) {
    engine.say(
        Question::load, Status::unknown,
        fmt::format("its store's settings are in {}, which is not there", engine.value("absent file")),
        "Put the file in place, and give its whole path. If it is in a container, check the running job with --pid.");
  }
  judge_protocol(engine);
  if (const std::string mtu = engine.value("MC_MTU");
      !mtu.empty() && !contains(std::array{"512", "1024", "2048", "4096"}, mtu)) {
    const bool goes_on = compare_versions(version_of(engine).value_or("0"), "0.3.12") >= 0;
    engine.say(
        Question::limits, goes_on ? Status::warn : Status::fail,
        engine.describe("MC_MTU") + " is no RDMA MTU, so " + (goes_on ? "it is ignored" : "it exits before 0.3.12"),
        "Unset MC_MTU, or set it to 512, 1024, 2048 or 4096.");
  }
}

const Registration registration{Workload{
    .name = "mooncake",
    .title = "Mooncake",
    .order = 61,
    .read = read,
    .answer = answer,
    .rdma_advice = "Give it the protocol rdma. Its log says how many adapters it found.",
    .mapped = "*/mooncake/*.so",
    .wheel = "mooncake_transfer_engine*",
    .prefixes = {"MC_", "MOONCAKE_"},
    .reads = reads,
    .path_variables = {"MOONCAKE_CONFIG_PATH"},
    .host_variables = {master_variable},
    .files = files,
    .settle = settle,
    .device_variable = "MC_TE_FILTERS",
    .other_device_variable = "MOONCAKE_DEVICE",
    .uses_both_lists = true,
    .gid_variable = "MC_GID_INDEX",
    .class_variable = "MC_IB_TC",
    .level_variable = "MC_IB_SL",
    .runs_in_containers = true,
    .uses_rdma = uses_rdma,
    .selects = selects,
    .gids = gids,
    .classes = classes,
    .service_level = [](const Settings& settings) { return level_by_variable(mooncake(), settings); },
}};

}  // namespace
}  // namespace rocecheck::mooncake_workload_rules
