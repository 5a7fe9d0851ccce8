#include "switch/dialects/junos/junos_firewall.h"

namespace rocecheck::config::junos {
namespace {

void read_condition(Words words, FilterTerm& term) {
  if (words.at("tcp-flags|tcp-established|tcp-initial|icmp-type|icmp-code|is-fragment|first-fragment")) {
    term.exclude();
  } else if (words.left() < 2) {
    return;  // The head of a block.
  } else if (words.take("protocol|ip-protocol|next-header")) {
    term.protocol(words.peek());
  } else if (const bool either = words.at("port"); words.take("destination-port|port")) {
    FilterTerm as_source;
    as_source.port(false, words.peek());
    FilterTerm as_destination;
    as_destination.port(true, words.peek());
    const bool by_source = either && as_source.rule() && !as_destination.rule();
    term.port(true, by_source ? "any" : words.peek());
    term.narrow(by_source ? FilterExtent::unclear : FilterExtent::all);
  } else if (words.take("source-port")) {
    term.port(false, words.peek());
  } else if (words.take("dscp|traffic-class")) {
    term.dscp(words.peek());
  } else if (words.take("ether-type")) {
    term.ether_type(words.peek());
  } else if (const std::string_view field = words.peek();
             !words.has("except") &&
             words.take("address|source-address|destination-address|ip-source-address|ip-destination-address|prefix-"
                        "list|source-prefix-list|destination-prefix-list")) {
    term.address(field, words.peek());
  } else {
    term.narrow();
  }
}

}  // namespace

void Firewall::read_action(const Words& words, Term& term) {
  if (words.at("discard|reject")) {
    term.match.action = FilterAction::deny;
    term.match.line = words.line();
  } else if (words.at("policer|three-color-policer") && term.match.action != FilterAction::deny) {
    term.match.action = FilterAction::police;
    term.match.line = words.line();
  }
  term.goes_on = term.goes_on || words.at("next term");
  term.remarks = term.remarks || words.at("forwarding-class|dscp|traffic-class");
}

std::string Firewall::name_in(std::string_view family, std::string_view name) {
  return std::string(name) + std::string(family == "inet6" ? ipv6_list_mark : "");
}

void Firewall::read(Words words) {
  const std::string family = words.take("family") ? lower(words.next()) : "inet";
  const Family of_packets = family == "inet6" ? Family::ipv6 : Family::ipv4;
  if (!words.take("filter") || words.left() < 3) {
    return;
  }
  Filter& filter = filters_
                       .try_emplace(name_in(family, words.next()),
                                    Filter{words.line(), family.starts_with("inet") ? of_packets : Family::both})
                       .first->second;
  if (!words.take("term")) {
    return;
  }
  const std::string name(words.next());
  const auto [known, is_new] = filter.terms.try_emplace(name);
  Term& term = known->second;
  term.place = is_new ? static_cast<double>(filter.terms.size()) : term.place;
  if (const bool before = words.at("before");
      words.take("before|after term") && filter.terms.contains(std::string(words.peek()))) {
    // Nearer than any term that was inserted there earlier.
    const double step = 1.0 / (2 + ++filter.insertions);
    term.place = filter.terms.at(std::string(words.peek())).place + (before ? -step : step);
  }
  if (words.take("from")) {
    read_condition(words, term.match);
  } else if (words.take("then")) {
    read_action(words, term);
  }
}

AccessList Firewall::joined(const std::vector<std::string>& names) const {
  AccessList list{.denies_rest = true};
  for (const std::string& name : names) {
    const auto filter = filters_.find(name);
    if (filter == filters_.end()) {
      return {};  // An excerpt: a switch would not commit it.
    }
    list.line = filter->second.line;
    list.family = filter->second.family;
    std::multimap<double, Term> in_order;
    for (const auto& entry : filter->second.terms) {
      in_order.emplace(entry.second.place, entry.second);
    }
    for (const auto& [place, term] : in_order) {
      FilterTerm& added = list.terms[std::ssize(list.terms)] = term.match;
      added.action = added.action || term.goes_on ? added.action : FilterAction::permit;
    }
  }
  return list;
}

bool Firewall::remarks(const std::string& name) const {
  const auto filter = filters_.find(name);
  return filter != filters_.end() && std::ranges::any_of(filter->second.terms, [](const auto& entry) {
           return entry.second.remarks && entry.second.match.rule();
         });
}

}  // namespace rocecheck::config::junos
