#include "support/memory_files.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <utility>

#include "system/os_error.h"

namespace rocecheck::test {

std::string MemoryFiles::real_path(const std::string& path) {
  make_directory(parent_path(path));
  const std::string parent = *resolve(parent_path(path));
  return (parent == "/" ? "/" : parent + "/") + base_name(path);
}

MemoryFiles::Node& MemoryFiles::node_at(const std::string& path) {
  const std::string real = real_path(path);
  if (!nodes_.contains(real)) {
    std::vector<std::string>& names = nodes_.at(parent_path(real)).children;
    names.insert(std::ranges::lower_bound(names, base_name(real)), base_name(real));
    located_ = {};
  }
  return nodes_[real];
}

void MemoryFiles::put(const std::string& path, Node node) {
  Node& earlier = node_at(path);
  if (earlier.entry.kind != FileKind::file || node.entry.kind != FileKind::file) {
    located_ = {};
  }
  earlier = std::move(node);
}

void MemoryFiles::write(const std::string& path, const std::string& text) { put(path, {.text = text}); }

void MemoryFiles::symlink(const std::string& path, const std::string& target) {
  put(path, {{.kind = FileKind::link, .target = target}});
}

void MemoryFiles::make_directory(const std::string& path) {
  if (!kind(path)) {
    put(path, {.entry = {.kind = FileKind::directory}, .children = node_at(path).children});
  }
}

void MemoryFiles::remove(const std::string& path) {
  const std::string real = real_path(path);
  std::erase(nodes_.at(parent_path(real)).children, base_name(real));
  std::erase_if(nodes_, [&](const auto& node) { return node.first == real || node.first.starts_with(real + "/"); });
  located_ = {};
}

int MemoryFiles::deny(const std::string& path, int error_number) {
  Node& node = node_at(path);
  if (node.entry.kind != FileKind::file) {
    located_ = {};
  }
  return std::exchange(node.error_number, error_number);
}

std::set<std::string> MemoryFiles::take_touched() {
  located_ = {};
  std::set<std::string> paths;
  for (auto& [path, node] : nodes_) {
    if (std::exchange(node.touched, false)) {
      paths.insert(path);
    }
  }
  return paths;
}

void MemoryFiles::save(const std::string& root) const {
  for (const auto& [path, node] : nodes_) {
    std::filesystem::create_directories(root + parent_path(path));
    if (node.entry.kind == FileKind::directory) {
      std::filesystem::create_directories(root + path);
    } else if (node.entry.kind == FileKind::link) {
      std::filesystem::create_symlink(node.entry.target, root + path);
    } else {
      std::ofstream(root + path, std::ios::binary) << node.text;
    }
  }
}

Seen<TreeFiles::Located> MemoryFiles::locate(const std::string& path, bool follow_last) const {
  auto& known = located_.at(follow_last ? 1 : 0);
  const auto found = known.find(path);
  return (found != known.end() ? found : known.emplace(path, TreeFiles::locate(path, follow_last)).first)->second;
}

Seen<TreeFiles::Entry> MemoryFiles::entry_at(const std::string& path) const {
  if (const auto parent = nodes_.find(parent_path(path)); parent != nodes_.end()) {
    if (parent->second.error_number != 0) {
      return os_error(parent->second.error_number, path);
    }
    parent->second.touched = parent->second.touched || parent->first.size() > 1;
  }
  const auto found = nodes_.find(path);
  return found == nodes_.end() ? os_error(ENOENT, path) : Seen<Entry>(found->second.entry);
}

Seen<std::string> MemoryFiles::read_at(const std::string& path, std::size_t limit) const {
  const Node& node = nodes_.at(path);
  node.touched = true;
  return node.error_number != 0 ? os_error(node.error_number, path) : Seen<std::string>(node.text.substr(0, limit));
}

Seen<std::vector<std::string>> MemoryFiles::list_at(const std::string& path) const {
  const Node& node = nodes_.at(path);
  node.touched = true;
  return node.error_number != 0 ? os_error(node.error_number, path) : Seen<std::vector<std::string>>(node.children);
}

}  // namespace rocecheck::test
