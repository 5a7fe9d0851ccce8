#pragma once

#include <array>
#include <set>
#include <unordered_map>

#include "system/tree_files.h"

namespace rocecheck::test {

/// A file tree in memory. Paths that are written may pass through links, and folders appear as needed.
class MemoryFiles : public TreeFiles {
 public:
  void write(const std::string& path, const std::string& text);
  void symlink(const std::string& path, const std::string& target);
  void make_directory(const std::string& path);
  /// Removes it and all below it.
  void remove(const std::string& path);
  /// Makes reading it, and anything below it, fail with this errno, or work again for 0. Returns the earlier one.
  int deny(const std::string& path, int error_number);
  /// Writes the tree below a real folder, for `--root`.
  void save(const std::string& root) const;

  /// The files and folders that were read or passed through since the last call.
  std::set<std::string> take_touched();

 protected:
  Seen<Entry> entry_at(const std::string& path) const override;
  Seen<std::string> read_at(const std::string& path, std::size_t limit) const override;
  Seen<std::vector<std::string>> list_at(const std::string& path) const override;
  Seen<Located> locate(const std::string& path, bool follow_last) const override;

 private:
  struct Node {
    Entry entry;
    std::string text;
    int error_number = 0;
    std::vector<std::string> children;  ///< Sorted.
    mutable bool touched = false;
  };

  std::string real_path(const std::string& path);
  /// Makes it if it is not there.
  Node& node_at(const std::string& path);
  void put(const std::string& path, Node node);

  std::unordered_map<std::string, Node> nodes_{{"/", {{.kind = FileKind::directory}}}};
  /// The evidence test probes one tree thousands of times. By whether the last link is followed.
  mutable std::array<std::unordered_map<std::string, Seen<Located>>, 2> located_;
};

}  // namespace rocecheck::test
