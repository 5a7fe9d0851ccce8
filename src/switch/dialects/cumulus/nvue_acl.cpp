#include "switch/dialects/cumulus/nvue_acl.h"

#include "rocecheck/text.h"

namespace rocecheck::config::cumulus {
namespace {

void read_ip_match(Words words, FilterTerm& term) {
  if (words.at("tcp|icmp-type|icmpv6-type|fragment")) {
    term.exclude();
    return;
  }
  words.take("udp");
  const std::string kind = lower(words.next());
  for (const std::string& value : split(words.peek(), ',')) {
    if (kind == "protocol") {
      term.protocol(value);
    } else if (kind == "dest-port" || kind == "source-port") {
      term.port(kind == "dest-port", value);
    } else if (kind == "dscp") {
      term.dscp(value);
    } else {
      term.address(kind, value);
    }
  }
}

}  // namespace

void read_nvue_acl(Words words, bool removes, Filters& filters) {
  const std::string name(words.next());
  AccessList& list = filters.lists[name];
  const auto place = words.take("rule") ? words.amount() : std::nullopt;
  if (!place) {
    list = removes && words.done() ? AccessList{} : std::move(list);
    if (words.take("type") && words.at("ipv4|ipv6")) {
      list.family = words.at("ipv6") ? Family::ipv6 : Family::ipv4;
    }
  } else if (removes && words.done()) {
    list.terms.erase(*place);
  } else if (FilterTerm& term = list.terms[*place]; !removes && words.take("match ip")) {
    read_ip_match(words, term);
  } else if (!removes && words.take("match mac protocol")) {
    term.ether_type(words.peek());
  } else if (!removes && words.take("match mac")) {
    term.narrow(FilterExtent::subnets);
  } else if (removes || words.take("match")) {
    term.narrow();
  } else if (words.take("action") && words.at("permit|deny|police|set")) {
    static const std::map<std::string, FilterAction> actions{{"permit", FilterAction::permit},
                                                             {"deny", FilterAction::deny},
                                                             {"police", FilterAction::police},
                                                             {"set", FilterAction::remark}};
    term.action = actions.at(lower(words.peek()));
    term.line = words.line();
  }
}

}  // namespace rocecheck::config::cumulus
