// The named objects under Junos's `class-of-service`, and what they come to for one port.
#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::junos {

class ClassOfService {
 public:
  explicit ClassOfService(SwitchBuilder& builder);

  /// Reads what follows `class-of-service`, unless it is under `interfaces`.
  void read(Words words);
  /// `statements` is what stands under the port's name in `class-of-service interfaces`.
  QosPlan resolve(const std::vector<Words>& statements, bool routed, SwitchPort& port);

 private:
  struct ForwardingClass {
    int queue = 0;
    bool no_loss = false;
    bool says_no_loss = false;
    std::optional<int> priority;
  };
  struct Classifier {
    std::map<int, Reference> classes;
    bool imports_default = false;
    UnparsedLines unparsed;
  };
  struct Notification {
    std::map<int, std::optional<int>> dscp;  ///< The code points that have PFC, with their MRU.
    std::map<int, std::optional<int>> cos;
    std::map<int, std::vector<int>> paused_queues;
    std::optional<double> cable_m;
    PfcWatchdog watchdog;
    std::optional<int> polls_to_detect;
    UnparsedLines unparsed;
  };
  struct DropProfile {
    std::vector<int> fill;
    std::vector<int> probability;
    int line = 0;
    UnparsedLines unparsed;
  };
  struct Scheduler {
    Reference drop_profile;
    bool covers_low = false;  ///< The drop profile is for packets of low loss priority.
    bool marks = false;
    bool strict = false;
    std::optional<Shaper> shaper;
    UnparsedLines unparsed;
  };
  struct ControlProfile {
    Reference scheduler_map;
    std::optional<Shaper> shaper;
  };
  struct Bindings {
    Reference rewrite;
    std::map<std::string, Reference> shaping;  ///< The control profiles that shape, keyed as the scheduler maps are.
    Reference dscp;
    Reference cos;
    Reference fixed_class;
    Reference notification;
    std::map<std::string, Reference> scheduler_maps;  ///< By forwarding class set. The port's own has none.
  };

  std::optional<int> code_point(std::string_view word, bool dscp) const;
  /// `16g`, `800m` or `percent 80`.
  static std::optional<Shaper> read_rate(Words words);
  bool read_class(Words words);
  bool read_classifier(Words words, bool dscp, Classifier& classifier) const;
  bool read_notification(Words words, Notification& profile) const;
  static bool read_watchdog(Words words, Notification& profile);
  static bool read_drop_profile(Words words, DropProfile& profile);
  static bool read_scheduler(Words words, Scheduler& scheduler);
  bool read_other(Words words);
  bool read_control_profile(Words words);
  void read_partition(Words words);
  void read_rewrite(Words words);

  Bindings bind(const std::vector<Words>& statements, SwitchPort& port);
  void bind_control_profile(const std::string& set, const Reference& name, Bindings& bindings, SwitchPort& port);
  void add_limits(const Bindings& bindings, SwitchPort& port, QosPlan& plan);
  int place_of(const Reference& name, UnparsedLines& unparsed);
  ClassMap classify(const Bindings& bindings, UnparsedLines& unparsed);
  void pause(const Notification& profile, const ClassMap& map, SwitchPort& port, QosPlan& plan) const;
  void schedule(const Reference& name, SwitchClass& traffic, SwitchPort& port, QosPlan& plan);

  SwitchBuilder& builder_;
  std::map<std::string, ForwardingClass> classes_;
  std::map<std::string, int> aliases_;
  std::map<std::string, Classifier> dscp_classifiers_;
  std::map<std::string, Classifier> cos_classifiers_;
  std::map<std::string, Notification> notifications_;
  std::map<std::string, DropProfile> drop_profiles_;
  std::map<std::string, Scheduler> schedulers_;
  std::map<std::string, std::map<std::string, Reference>> scheduler_maps_;
  std::map<std::string, ControlProfile> control_profiles_;
  std::map<std::string, std::set<std::string>> class_sets_;
  std::map<std::string, std::map<std::string, int>> rewrites_{{"default", {}}};  ///< The DSCP of each class.
  std::map<std::string, BufferPool> partitions_;
  std::optional<BufferPool> egress_pool_;
  bool no_headroom_ = false;
};

}  // namespace rocecheck::config::junos
