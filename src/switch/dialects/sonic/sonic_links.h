// What SONiC's tables say of a port but its QoS: MTU, speed, cable, port channel, VLANs and addresses.
#pragma once

#include "switch/dialects/sonic/sonic_tables.h"

namespace rocecheck::config::sonic {

class SonicLinks {
 public:
  SonicLinks(std::map<std::string, Rows>& tables, SwitchBuilder& builder);

  /// `whole` is false for a file with only the QoS tables.
  void read_link(const Row& row, bool whole, SwitchPort& port);
  void read_membership(SwitchPort& port);
  /// VLAN interfaces and the VXLAN tunnel.
  void add_logical();
  void add_addresses();

 private:
  std::map<std::string, Rows>& tables_;
  SwitchBuilder& builder_;
  std::map<std::string, std::string> channels_;
  std::map<std::string, const Row*> routed_;
  std::map<std::string, std::vector<std::pair<Vlans, bool>>> memberships_;  ///< Each VLAN, and whether it is tagged.
};

}  // namespace rocecheck::config::sonic
