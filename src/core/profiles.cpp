#include "core/profiles.h"

#include "core/documents.h"
#include "core/embedded.h"
#include "rocecheck/check.h"

namespace rocecheck {
namespace {

const std::vector<Profile>& built_in_profiles() {
  static const std::vector<Profile> profiles = [] {
    std::vector<Profile> parsed;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.starts_with("vendors/")) {
        parsed.push_back(parse_profile(std::string(file.text), std::string(file.path)));
      }
    }
    return parsed;
  }();
  return profiles;
}

void fill_from_built_in(DriverStack& own) {
  if (const DriverStack* known = Profiles{.all = built_in_profiles()}.driver(own.name)) {
    own.dcb = own.dcb ? own.dcb : known->dcb;
    own.kernel = own.kernel ? own.kernel : known->kernel;
    own.ecn = own.ecn ? own.ecn : known->ecn;
    own.forced_class = own.forced_class ? own.forced_class : known->forced_class;
    own.representor_ports = own.representor_ports.has_value() ? own.representor_ports : known->representor_ports;
    own.default_class = own.default_class ? own.default_class : known->default_class;
    own.ecn_by_devx = own.ecn_by_devx.has_value() ? own.ecn_by_devx : known->ecn_by_devx;
    own.dma_buf = own.dma_buf.has_value() ? own.dma_buf : known->dma_buf;
  }
}

bool lists_id(const std::vector<std::string>& ids, const std::string& id) {
  return std::ranges::any_of(ids, [&](const std::string& pattern) { return glob_match(lower(pattern), id); });
}

/// The first profile that has a matching model; the model too, if only one of that profile's matches.
template <class Predicate>
Hardware find_model(const Profiles& profiles, const std::optional<std::string>& vendor_id, Predicate fits) {
  for (const Profile& profile : profiles.all) {
    if (vendor_id && !lists_id(profile.vendor_ids, *vendor_id)) {
      continue;
    }
    const auto found = std::ranges::find_if(profile.models, fits);
    if (found != profile.models.end()) {
      return {.profile = &profile, .model = std::ranges::count_if(profile.models, fits) == 1 ? &*found : nullptr};
    }
  }
  return {};
}

Hardware by_driver(const Profiles& profiles, const std::string& driver) {
  const auto found =
      std::ranges::find_if(profiles.all, [&](const Profile& profile) { return profile.stack(nullptr, driver); });
  return {.profile = found == profiles.all.end() ? nullptr : &*found};
}

Hardware by_pci_id(const Profiles& profiles, const PciFunction& function, std::optional<std::int64_t> firmware_major) {
  const Hardware hardware = find_model(profiles, function.vendor_id, [&](const NicModel& model) {
    // Later ConnectX generations share one VF id, and only the firmware tells them apart.
    const bool same_chip = !firmware_major || !model.firmware_major || model.firmware_major == firmware_major;
    return lists_id(model.ids, function.device_id) || (lists_id(model.vf_ids, function.device_id) && same_chip);
  });
  return hardware.profile != nullptr ? hardware : by_driver(profiles, function.driver.value_or(""));
}

PciFunction deciding_function(const Inventory& inventory, const PciFunction& function) {
  const PciFunction* physical = inventory.find_pci(function.physical_function.value_or(""));
  return physical != nullptr ? *physical : function;
}

Hardware identify(const Inventory& inventory, const Profiles& profiles, const Device& device) {
  const auto firmware_major = parse_integer(split(device.firmware.or_assume(""), '.').front());
  if (const PciFunction* function = inventory.find_pci(device.pci.or_assume(""))) {
    return by_pci_id(profiles, deciding_function(inventory, *function), firmware_major);
  }
  // In a tree without PCI, NVIDIA's hca_type still gives the device id: "MT" and the number in decimal.
  const std::string hca_type = device.hca_type.or_assume("");
  if (const auto id = hca_type.starts_with("MT") ? parse_integer(hca_type.substr(2)) : std::nullopt) {
    return by_pci_id(profiles, {.vendor_id = "15b3", .device_id = fmt::format("{:04x}", *id)}, firmware_major);
  }
  const Hardware described = find_model(profiles, std::nullopt, [&](const NicModel& model) {
    return model.description && device.description && device.description->starts_with(*model.description);
  });
  return described.profile != nullptr ? described : by_driver(profiles, device.driver.or_assume(""));
}

}  // namespace

Profiles profiles_for(const Run& run) {
  if (run.site_profiles.empty()) {
    return {.all = built_in_profiles()};
  }
  const Profiles own{.all = run.site_profiles};
  const auto merged = std::make_shared<std::vector<Profile>>(run.site_profiles);
  for (Profile& profile : *merged) {
    std::ranges::for_each(profile.drivers, fill_from_built_in);
  }
  std::ranges::copy_if(built_in_profiles(), std::back_inserter(*merged),
                       [&](const Profile& profile) { return own.find(profile.name) == nullptr; });
  return {.all = *merged, .storage = merged};
}

void identify_hardware(Inventory& inventory, const Profiles& profiles) {
  if (inventory.pci) {
    for (PciFunction& function : *inventory.pci) {
      const Hardware hardware = by_pci_id(profiles, deciding_function(inventory, function), std::nullopt);
      function.profile = hardware.profile != nullptr ? std::optional(hardware.profile->name) : std::nullopt;
      function.model = hardware.model != nullptr ? std::optional(hardware.model->name) : std::nullopt;
    }
  }
  for (Device& device : inventory.devices) {
    const Hardware hardware = identify(inventory, profiles, device);
    device.profile = hardware.profile != nullptr ? hardware.profile->name : "generic";
    device.model = Unseen{Gap::unsupported, "no profile knows this model"};
    if (hardware.model != nullptr) {
      device.model = hardware.model->name;
    }
  }
}

}  // namespace rocecheck
