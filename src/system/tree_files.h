#pragma once

#include "system/files.h"

namespace rocecheck {

/// A file system that is not this machine's own. Links, absolute ones and `..` included, are followed inside it.
class TreeFiles : public Files {
 public:
  Seen<std::vector<std::string>> list(const std::string& path) const final;
  Seen<std::string> link(const std::string& path) const final;
  Seen<std::string> resolve(const std::string& path) const final;
  Seen<FileKind> kind(const std::string& path) const final;

 protected:
  struct Entry {
    FileKind kind = FileKind::file;
    std::string target;  ///< Of a link.
  };

  /// These three get paths in which no directory is a link. The root is "/".
  virtual Seen<Entry> entry_at(const std::string& path) const = 0;
  virtual Seen<std::string> read_at(const std::string& path, std::size_t limit) const = 0;
  virtual Seen<std::vector<std::string>> list_at(const std::string& path) const = 0;

  Seen<std::string> read_head(const std::string& path, std::size_t limit) const final;

  struct Located {
    std::string path;
    Entry entry;
  };

  virtual Seen<Located> locate(const std::string& path, bool follow_last) const;
};

}  // namespace rocecheck
