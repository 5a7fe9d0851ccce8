// The filters under Junos's `firewall`.
#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::junos {

class Firewall {
 public:
  /// Reads what follows `firewall`.
  void read(Words words);

  /// IPv6 has names of its own.
  static std::string name_in(std::string_view family, std::string_view name);
  /// What the filters do one after the other, as an `input-list` applies them.
  AccessList joined(const std::vector<std::string>& names) const;
  /// Whether a term that RoCE can match sets its class or its DSCP.
  bool remarks(const std::string& name) const;

 private:
  struct Term {
    FilterTerm match;
    double place = 0;
    bool goes_on = false;
    bool remarks = false;
  };
  struct Filter {
    int line = 0;
    Family family = Family::both;
    int insertions = 0;
    std::map<std::string, Term> terms;
  };

  static void read_action(const Words& words, Term& term);

  std::map<std::string, Filter> filters_;
};

}  // namespace rocecheck::config::junos
