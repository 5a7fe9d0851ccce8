// What a Ceph binary can do, from the names of its libraries and its options.
#include <array>
#include <cstring>

#include "node/probes/libraries.h"
#include "system/open_file.h"
#include "workloads/ceph/probes/parts.h"

namespace rocecheck {
namespace {

struct Marker {
  std::string_view text;
  bool CephBuild::* feature;
};

constexpr std::array markers{Marker{"libucp.so", &CephBuild::links_ucx},
                             Marker{"ucp_worker_create", &CephBuild::links_ucx},
                             Marker{"ms_async_ucx_device", &CephBuild::has_ucx_options},
                             Marker{"ms_async_ucx_rndv_thresh", &CephBuild::forces_ucx_variables},
                             Marker{"ibv_get_device_list", &CephBuild::links_verbs},
                             Marker{"ms_async_rdma_gid_idx", &CephBuild::has_gid_index},
                             Marker{"using experimental verbs for gid", &CephBuild::finds_local_gid},
                             Marker{"parse error: expected '", &CephBuild::strict_config}};
/// In every build's table of options. Without it, the lack of the others proves nothing.
constexpr std::string_view witness = "ms_async_op_threads";

constexpr std::size_t scan_bytes = std::size_t{1} << 20;
constexpr std::size_t overlap_bytes = 64;
/// Strings come before the debugging sections, which can be a hundred times as large.
constexpr std::uint64_t most_bytes = std::uint64_t{128} << 20;

bool holds(const std::string& chunk, std::string_view text) {
  return memmem(chunk.data(), chunk.size(), text.data(), text.size()) != nullptr;
}

}  // namespace

std::string find_ceph_binary(const Files& files, const std::string& kind) {
  // ceph-osd has a static copy of the common library, so it can differ from the rest.
  if (kind == "osd" && files.kind("/usr/bin/ceph-osd")) {
    return "/usr/bin/ceph-osd";
  }
  for (const std::string& directory : library_directories(files).or_assume({})) {
    for (const std::string& name : files.list(directory + "/ceph").or_assume({})) {
      if (std::string path = directory + "/ceph/" + name; name.starts_with("libceph-common.so.") && files.kind(path)) {
        return path;
      }
    }
  }
  return "";
}

Seen<CephBuild> read_ceph_build(const Files& files, const std::string& path) {
  const Seen<OpenFile> file = files.open_file(path);
  if (!file) {
    return file.why();
  }
  CephBuild build;
  bool witnessed = false;
  for (std::uint64_t offset = 0; offset < std::min(file->size, most_bytes); offset += scan_bytes) {
    const std::string chunk = file->read(offset, scan_bytes + overlap_bytes);
    witnessed = witnessed || holds(chunk, witness);
    for (const Marker& marker : markers) {
      build.*marker.feature = build.*marker.feature || holds(chunk, marker.text);
    }
  }
  if (!witnessed) {
    return malformed(path, "holds no table of Ceph's options");
  }
  return build;
}

}  // namespace rocecheck
