// NVUE's `qos` tree. The `roce` macro fills the global profiles, and explicit lines override it.
#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::cumulus {

/// Takes a word that says on or off.
std::optional<bool> take_flag(Words& words);

struct NvuePort {
  SwitchPort port;
  std::map<std::string, Reference> profiles;  ///< By kind, such as `pfc`.
  bool watchdog = false;
  bool sends_dcbx = false;

  bool read_qos(Words words);
};

class NvueQos {
 public:
  explicit NvueQos(SwitchBuilder& builder) : builder_(builder) {}

  /// Reads what follows `qos`.
  void read(Words words);
  QosPlan plan_of(NvuePort& interface);

 private:
  bool read_macro(Words words);
  bool read_pool(Words words);
  /// That of the macro's lossless class, if the file sizes any pool.
  std::optional<BufferPool> lossless_pool() const;
  /// Applies the lines of the profile of this kind that the port has.
  template <class Read>
  void apply_profile(const std::string& kind, Topic topic, NvuePort& interface, Read read);
  void add_pfc(NvuePort& interface, QosPlan& plan);
  void add_rewrites(NvuePort& interface, QosPlan& plan);
  std::array<SwitchClass, 8> queues_of(NvuePort& interface);

  SwitchBuilder& builder_;
  std::map<std::string, BufferPool> pools_;
  std::map<std::string, std::map<std::string, std::vector<Words>>> profiles_;
  std::optional<bool> roce_;
  bool lossy_ = false;
  std::optional<double> cable_m_;
  std::optional<double> poll_ms_;
  std::optional<int> robustness_;
};

}  // namespace rocecheck::config::cumulus
