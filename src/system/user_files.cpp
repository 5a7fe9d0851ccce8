#include "system/user_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <filesystem>
#include <optional>
#include <set>

#include "core/decode_text.h"
#include "rocecheck/error.h"
#include "rocecheck/text.h"
#include "system/host_files.h"
#include "system/log.h"
#include "system/os_error.h"
#include "system/owned.h"

namespace rocecheck {
namespace {

std::set<std::pair<dev_t, ino_t>>& inputs_read() {
  static std::set<std::pair<dev_t, ino_t>> files;
  return files;
}

[[noreturn]] void refuse_write(const std::string& path, int error_number) {
  throw InputError(fmt::format("{}: cannot write: {}", path, error_text(error_number)));
}

bool write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) {
      return false;
    }
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  return true;
}

/// Where the bytes belong: through a link, so that the link stays one.
std::filesystem::path destination(const std::string& path) {
  std::error_code error;
  std::filesystem::path named = std::filesystem::absolute(path);
  // weakly_canonical stops at a link whose file is not there yet.
  for (int links = 0; links < 40 && std::filesystem::is_symlink(named, error); ++links) {
    named = named.parent_path() / std::filesystem::read_symlink(named, error);
  }
  const std::filesystem::path target = std::filesystem::weakly_canonical(named, error);
  if (error) {
    refuse_write(path, error.value());
  }
  return target;
}

/// Gives a new file the owner, mode and access list of the one that it replaces, or else the usual mode.
bool take_over_access(int file, const std::filesystem::path& target) {
  struct stat old{};
  if (stat(target.c_str(), &old) != 0) {
    const mode_t mask = umask(0);
    umask(mask);
    return fchmod(file, 0666 & ~mask) == 0;
  }
  constexpr const char* acl_name = "system.posix_acl_access";
  std::string acl(4096, '\0');
  const ssize_t length = getxattr(target.c_str(), acl_name, acl.data(), acl.size());
  return fchown(file, old.st_uid, old.st_gid) == 0 && fchmod(file, old.st_mode & 0777) == 0 &&
         (length <= 0 || fsetxattr(file, acl_name, acl.data(), static_cast<std::size_t>(length), 0) == 0);
}

void write_in_place(const std::string& path, std::string_view text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY));
  if (!file || !write_whole(file.get(), text)) {
    refuse_write(path, errno);
  }
}

void replace_file(const std::string& path, std::string_view text) {
  const std::filesystem::path target = destination(path);
  std::string temporary = target.parent_path() / ".rocecheck-XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) {
    refuse_write(path, errno);
  }
  const bool written = write_whole(file.get(), text) && fsync(file.get()) == 0;
  if (written && take_over_access(file.get(), target) && rename(temporary.c_str(), target.c_str()) == 0) {
    return;
  }
  const int error_number = errno;
  unlink(temporary.c_str());
  // Only root can give a file away, and a file that is mounted into a container cannot be renamed over.
  if (!written || (error_number != EPERM && error_number != EBUSY && error_number != EINVAL)) {
    refuse_write(path, error_number);
  }
  write_in_place(path, text);
}

/// The open descriptor that the path stands for: by a name such as /dev/fd/3, or as the file that a stream goes to.
std::optional<int> stream_of(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") {
    return STDOUT_FILENO;
  }
  struct stat named{};
  if (stat(path.c_str(), &named) != 0) {
    return std::nullopt;
  }
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    const int number = static_cast<int>(parse_integer(entry.path().filename().string()).value_or(-1));
    struct stat open{};
    // Our own descriptors close on exec, and those that we were given do not.
    if (fstat(number, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino &&
        fcntl(number, F_GETFD) == 0 && (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return number;
    }
  }
  return std::nullopt;
}

class FolderWalk {
 public:
  explicit FolderWalk(std::size_t limit) : limit_(limit) {}

  void enter(const std::filesystem::path& folder) {
    std::error_code error;
    if (!entered_.insert(std::filesystem::weakly_canonical(folder, error)).second) {
      return;
    }
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      add(*entry);
    }
    if (error) {
      throw InputError(fmt::format("{}: cannot be listed in full: {}", folder.string(), error.message()));
    }
  }

  std::vector<std::string> files;
  std::vector<std::string> hidden;

 private:
  void add(const std::filesystem::directory_entry& entry) {
    std::error_code ignored;
    if (files.size() + hidden.size() + entered_.size() > limit_) {
      throw InputError(fmt::format("{}: is past the limit of {} files", entry.path().string(), limit_));
    }
    if (entry.path().filename().string().starts_with('.')) {
      hidden.push_back(entry.path());
    } else if (entry.is_directory(ignored)) {
      enter(entry.path());
    } else if (entry.is_other(ignored)) {
      throw InputError(entry.path().string() + ": is neither a file nor a folder; move it, or name it on its own");
    } else {
      files.push_back(entry.path());
    }
  }

  std::size_t limit_;
  std::set<std::filesystem::path> entered_;
};

}  // namespace

Descriptor open_input(const std::string& path) {
  Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    throw InputError(os_error(errno, path).reason);
  }
  inputs_read().emplace(status.st_dev, status.st_ino);
  return file;
}

std::string read_input(const std::string& path, std::size_t limit) {
  const Descriptor file = open_input(path);
  if (struct stat status{}; fstat(file.get(), &status) != 0 || std::cmp_less_equal(status.st_size, limit)) {
    Seen<std::string> text = read_descriptor(file.get(), limit + 1, path);
    if (!text) {
      throw InputError(text.why().reason);
    }
    if (text->size() <= limit) {
      return std::move(*text);
    }
  }
  throw InputError(fmt::format("{}: longer than the limit of {}", path, byte_size(limit)));
}

std::string read_text(const std::string& path, std::size_t limit) { return from_utf16(read_input(path, limit), path); }

std::vector<std::string> files_below(const std::string& folder, std::size_t limit) {
  FolderWalk walk(limit);
  walk.enter(folder);
  if (!walk.hidden.empty()) {
    log_warning(fmt::format("{}: left out {}, such as {}", folder, counted(walk.hidden.size(), "hidden file"),
                            walk.hidden.front()));
  }
  std::ranges::sort(walk.files, natural_less);
  return std::move(walk.files);
}

void require_writable(const std::string& path) {
  if (path == "-") {
    return;
  }
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (path.empty() || (exists && S_ISDIR(status.st_mode))) {
    refuse_write(path, exists ? EISDIR : ENOENT);
  }
  if (exists && S_ISREG(status.st_mode) && inputs_read().contains({status.st_dev, status.st_ino})) {
    throw InputError(path + ": is an input of this run, so it is not overwritten");
  }
  const bool in_place = exists && !S_ISREG(status.st_mode);
  if (!stream_of(path) && access(in_place ? path.c_str() : destination(path).parent_path().c_str(), W_OK) != 0) {
    refuse_write(path, errno);
  }
}

void write_output(const std::string& path, std::string_view text) {
  require_writable(path);
  struct stat status{};
  if (const auto stream = stream_of(path)) {
    // A reader that has had enough, as in `rocecheck list | head`, changes nothing of the result.
    if (!write_whole(*stream, text) && errno != EPIPE) {
      refuse_write(path == "-" ? "standard output" : path, errno);
    }
  } else if (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) {
    replace_file(path, text);
  } else {
    write_in_place(path, text);
  }
}

}  // namespace rocecheck
