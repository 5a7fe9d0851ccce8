#include "switch/model/recipe.h"

#include <array>

#include "rocecheck/registry.h"
#include "rocecheck/text.h"
#include "switch/dialects/cumulus/nvue_statements.h"

namespace rocecheck::cumulus_recipe {
namespace {

constexpr auto passages = std::to_array<Passage>({
    {Part::link, "", "nv set interface <port> link state up"},
    {Part::mtu, "", "nv set interface <owner> link mtu 9216"},
    {Part::classes,
     "nv set qos roce mode <mode><macro>\n"
     "nv set qos mapping <input> trust both\n"
     "nv set qos mapping <input> dscp <dscp> switch-priority <priority>\n"
     "nv set qos egress-queue-mapping default-global switch-priority <priority> traffic-class <queue>\n"
     "nv set qos egress-queue-mapping default-global switch-priority 3 traffic-class 0<not-3>",
     "", "NVIDIA's roce macro sets the buffer pools up. It and the global profiles hold for every port."},
    {Part::cnp,
     "nv set qos mapping <input> dscp <cnp-dscp> switch-priority <cnp-priority>\n"
     "nv set qos egress-queue-mapping default-global switch-priority <cnp-priority> traffic-class <cnp-queue>\n"
     "nv set qos egress-scheduler default-global traffic-class <cnp-queue> mode strict"},
    {Part::ecn,
     "nv set qos congestion-control <queuing> traffic-class <queue> min-threshold 150000\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> max-threshold 1500000\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> probability 100\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> ecn enable",
     "", "The thresholds are those of the macro."},
    {Part::scheduling,
     "nv set qos egress-scheduler default-global traffic-class <queue> mode dwrr\n"
     "nv set qos egress-scheduler default-global traffic-class <queue> bw-percent 50"},
    {Part::pause_off, "", "nv unset interface <port> qos link-pause<amending>", "It is off by default."},
    {Part::pfc,
     "nv set qos roce mode lossless\n"
     "nv set qos egress-queue-mapping default-global switch-priority <priority> traffic-class <queue>\n"
     "nv set qos pfc <network> switch-priority <priority>\n"
     "nv set qos pfc <network> tx enable\n"
     "nv set qos pfc <network> rx enable"},
    {Part::headroom,
     "nv unset qos pfc <network> port-buffer<own-levels>\n"
     "nv unset qos pfc <network> xoff-threshold<own-levels>\n"
     "nv unset qos pfc <network> xon-threshold<own-levels>\n"
     "nv set qos pfc <network> cable-length <cable>",
     "", "The switch works it out from the cable's length."},
    {Part::watchdog, "nv unset qos pfc-watchdog<own-timers>", "nv set interface <port> qos pfc-watchdog state enable"},
    {Part::dcbx, "", "nv set interface <port> lldp dcbx-pfc-tlv on"},
});

void adjust(RecipeValues& values, const std::string& saved) {
  const auto set_if = [&](const char* condition, bool holds) {
    if (holds) {
      values[condition] = "";
    }
  };
  for (const char* role : {"input", "network", "queuing"}) {
    values[role] = values.contains("amending") ? values[role] : "default-global";
  }
  // The macro gives traffic classes 3 and 6 their shares, whichever priorities lead to them.
  set_if("not-3", !values.contains("own-queue") && values.at("priority") != "3");
  values["queue"] = values.contains("own-queue") ? values["queue"] : "3";
  values["cnp-queue"] = values["queue"] == "6" ? "7" : "6";
  set_if("macro", saved.find("nv set qos roce") == std::string::npos);
  set_if("own-timers", saved.find("nv set qos pfc-watchdog ") != std::string::npos);
}

std::string to_lines(const std::string& text, const std::string& origin) {
  const config::Capture capture(text, origin);
  config::SwitchBuilder builder(capture);
  const config::cumulus::NvueStatements statements(capture, builder);
  std::string lines;
  for (const config::Line& line : statements.lines) {
    // A banner's quote would never close.
    if (config::Words(line, 1).at("interface|qos|vrf")) {
      lines += "nv " + join(std::vector<std::string>(line.words.begin(), line.words.end()), " ") + "\n";
    }
  }
  std::erase_if(lines, [](char letter) { return letter == '"' || letter == '\''; });
  return lines;
}

const Registration registration{Recipe{
    .name = "cumulus",
    .file = "cumulus.txt",
    .mark = "#",
    .source = "NVIDIA's Cumulus Linux manual, on RoCE and on quality of service",
    .example_ports = "swp1-16",
    .passages = passages,
    .adjust = adjust,
    .to_lines = to_lines,
}};

}  // namespace
}  // namespace rocecheck::cumulus_recipe
