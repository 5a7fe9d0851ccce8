// The network-qos and queuing policies of NX-OS, which say what becomes of each qos-group.
#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::nxos {

struct GroupSettings {
  std::string class_name;
  bool no_drop = false;
  std::vector<int> pfc_cos;
  std::optional<int> mtu;
  std::optional<PauseLevels> levels;
  std::optional<EcnProfile> ecn;
  bool wred_drops = false;
  bool strict = false;
  std::optional<int> weight;
  std::optional<Shaper> shaper;
};

struct GroupPolicy {
  std::array<GroupSettings, 8> groups;
  bool own_classes = false;  ///< It names classes as the Nexus 3000 does, where they and not the ports have the MTU.
  UnparsedLines unparsed;
};

class GroupPolicies {
 public:
  /// `type` is `network-qos` or `queuing`. Each has its own names.
  GroupPolicies(SwitchBuilder& builder, std::string type) : builder_(builder), type_(std::move(type)) {}

  /// Keeps the stanza if it defines a class or a policy of this type. It must outlive this object.
  bool read(const Stanza& stanza);
  /// Call it once, when all have been read.
  void resolve();
  /// An empty one for no name, for a built-in policy, and with an unparsed line for one that is not defined.
  const GroupPolicy& find(const Reference& name, Topic topic, UnparsedLines& unparsed) const;

 private:
  std::optional<int> group_of(const Reference& name, GroupPolicy& policy);
  GroupPolicy resolve(const std::vector<const Line*>& body);

  SwitchBuilder& builder_;
  std::string type_;
  std::map<std::string, std::optional<int>> classes_;
  std::map<std::string, std::vector<const Line*>> bodies_;
  std::map<std::string, GroupPolicy> policies_;
};

}  // namespace rocecheck::config::nxos
