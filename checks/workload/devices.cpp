#include <fmt/format.h>

#include "checks/verbs/job.h"
#include "checks/workload/each.h"
#include "rocecheck/text.h"

namespace rocecheck::workload_devices_check {
namespace {

void judge_library(const Context& context, const WorkloadUse& library, Findings& out) {
  const char* variable = device_variable_in(*library.kind, library.settings);
  const std::string list = value_of(library.settings, variable).value_or("");
  const bool names_ports = !list.starts_with('^') && !list.starts_with("auto") && !contains(list, '{');
  std::vector<std::string> unmatched =
      library.ports.empty() || !names_ports ? std::vector<std::string>{} : nccl_entries(list);
  std::vector<std::string> good;
  for (const JobPort& seen : job_ports(context.inventory)) {
    const auto named =
        std::erase_if(unmatched, [&](const std::string& entry) { return library.kind->selects(entry, seen.port); });
    // link.state reports one of the fabric.
    if (named > 0 && seen.port.is_down() && seen.role != Role::fabric &&
        std::ranges::none_of(library.ports,
                             [&](const JobPort& used) { return used.port.device == seen.port.device; })) {
      out.warn(seen.port.name, {.message = fmt::format("it is down, so {} goes without it ({})", library.kind->title,
                                                       library.describe(variable)),
                                .fix = fmt::format("Bring it up, or take it out of {}.", variable)});
    }
    if (seen.role == Role::fabric && seen.is_usable()) {
      good.push_back(seen.port.device->name);
    }
  }
  judge_ports(context, library, unmatched, good.empty() ? "" : shell_word(join(good, ",")), out);
}

/// The other checks see only the ports of the first list.
void judge_second_list(const Context& context, const WorkloadUse& library, Findings& out) {
  const Workload& kind = *library.kind;
  const std::string list = value_of(library.settings, kind.other_device_variable).value_or("");
  if (list.empty() || list.starts_with("auto") ||
      device_variable_in(kind, library.settings) != std::string(kind.device_variable)) {
    return;
  }
  WorkloadUse part = library;
  part.settings.erase(kind.device_variable);
  part.ports = ports_taken(context.inventory, kind, part.settings);
  Findings own;
  judge_library(context, part, own);
  std::erase_if(own.items, [](const Finding& finding) { return finding.status == Status::pass; });
  const auto is_beyond = [&](const JobPort& seen) {
    return !kind.selects(library.settings.at(kind.device_variable).value, seen.port);
  };
  if (own.items.empty() && std::ranges::any_of(part.ports, is_beyond)) {
    own.unknown(kind.title,
                {.message = fmt::format("{} has devices that {} lacks, so their GID and class were not judged",
                                        part.describe(kind.other_device_variable), kind.device_variable),
                 .fix = "Give both the same devices."});
  }
  std::ranges::move(own.items, std::back_inserter(out.items));
}

void report_no_port(const Context& context, const std::string& subject, const WorkloadEndpoint& endpoint,
                    const EndpointPlace& place, Findings& out) {
  std::vector<std::string> addresses;
  addresses.reserve(context.fabric.size());
  for (const Port& port : context.fabric) {
    addresses.push_back(fmt::format("{} ({})", port.rdma->netdev.value_or(port.name), join(port.addresses())));
  }
  Detail detail{.evidence = endpoint.source,
                .fix = fmt::format("Use the network of an RDMA port: {}.", join(addresses))};
  if (context.fabric.empty()) {
    out.blocked(subject, "nic.present");
  } else if (place.netdev.empty()) {
    detail.message = fmt::format("it binds {}, which no interface has now", endpoint.address);
    out.add(endpoint.accepts && !endpoint.is_live() ? Status::warn : Status::fail, subject,
            std::move(detail));  // It may float.
  } else if (context.inventory.find_netdev(place.netdev) == nullptr) {
    detail.message = fmt::format("there is no interface {}", place.netdev);
    out.fail(subject, std::move(detail));
  } else {
    const std::string what = endpoint.address.empty() ? "the way to " + endpoint.peer : endpoint.address;
    detail.message = endpoint.netdev.empty() ? fmt::format("{} is on {}, which has no RDMA device", what, place.netdev)
                                             : place.netdev + " has no RDMA device";
    out.fail(subject, std::move(detail));
  }
}

void judge_endpoint(const Context& context, const std::string& subject, const WorkloadEndpoint& endpoint,
                    Findings& out) {
  const EndpointPlace place = place_endpoint(context.inventory, endpoint);
  if (!place.known) {
    out.unknown(subject, {.message = "the way to " +
                                     (endpoint.peer.empty() ? endpoint.address + endpoint.netdev : endpoint.peer) +
                                     " was not seen",
                          .evidence = endpoint.source});
    out.advisory();
  } else if (place.ports.empty()) {
    report_no_port(context, subject, endpoint, place, out);
  } else if (std::ranges::all_of(place.ports, &Port::is_down)) {
    out.blocked(subject, "link.state");
  } else if (const Port& port = place.ports.front(); port.rdma->role == Role::management) {
    out.warn(subject, {.message = fmt::format("it goes by {}, which is a management port", port.name),
                       .evidence = endpoint.source,
                       .fix = "Use addresses of the fabric, or give the port the role fabric in the policy."});
  } else if (port.rdma->role == Role::unused && port.addresses().empty()) {
    out.fail(subject, {.message = place.netdev + " has no address, and RDMA CM needs one",
                       .evidence = endpoint.source,
                       .fix = "Give it one, or name another interface."});
  } else {
    std::vector<std::string> names;
    std::ranges::transform(place.ports, std::back_inserter(names), &Port::name);
    out.pass(subject, {.message = "it goes by " + join(names), .evidence = endpoint.source});
  }
}

void judge(const Context& context, const WorkloadCase& workload, Findings& out) {
  const Workload& kind = *workload.kind;
  const bool has_failed = std::ranges::count(out.items, Status::fail, &Finding::status) > 0;
  if (workload.use && !kind.has_own_checks && !has_failed && workload_to_judge(context, kind, out)) {
    judge_library(context, *workload.use, out);
    if (kind.uses_both_lists) {
      judge_second_list(context, *workload.use, out);
    }
  }
  for (const WorkloadEndpoint& endpoint : distinct_endpoints(workload)) {
    judge_endpoint(context, subject_of(workload, endpoint), endpoint, out);
  }
}

void run(const Context& context, Findings& out) { judge_workloads(context, Question::devices, judge, out); }

const Registration registration{Check{
    .id = "workload.devices",
    .title = "Each workload goes by an RDMA port of the fabric",
    .why =
        "RDMA CM takes the interface of the bound address, or of the route to the peer, and fails if that has no RDMA "
        "device. A library takes the devices that its variable lists.",
    .remedy = "Use the addresses, interfaces or devices of the fabric's ports.",
    .needs = {"ports", "job"},
    .run = run,
}};

}  // namespace
}  // namespace rocecheck::workload_devices_check
