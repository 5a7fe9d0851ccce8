#include "plan/quote/match.h"

#include <cmath>

#include "plan/identify.h"
#include "plan/model/planned_link.h"
#include "plan/wording.h"

namespace rocecheck {
namespace {

constexpr double slack = 1e-6;
constexpr int most_ports = 4;

int whole_part(double number) { return static_cast<int>(std::min(number + slack, 1e8)); }
int branches_of(const QuoteLine& line) { return line.cable->branches.value_or(1); }

/// A line, and how many of its pieces are still free. A splitter or a twin-port module may be taken in part.
struct Stock {
  QuoteLine* line = nullptr;
  double left = 0;
};

/// A way to cable the adapters of one line.
struct Offer {
  Stock* stock = nullptr;
  PlanRow row;              ///< `count` is the links that it has been given.
  int ports_per_piece = 1;  ///< A splitter's far ends.
  int links_per_port = 1;   ///< Two for a twin-port module in the adapter.
};

struct Cabled {
  QuoteLine* adapter = nullptr;
  std::vector<Offer> offers;
};

class Matcher {
 public:
  Matcher(Plan& plan, const Recogniser& known, std::optional<int> speed_gbps)
      : plan_(plan), parts_(known.catalogue()), profiles_(known.profiles()), speed_gbps_(speed_gbps) {
    trial_.parts = parts_;
    for (QuoteLine& line : plan.quote->lines) {
      if (line.kind == LineKind::switch_) {
        switches_[line.name] += line.quantity.value_or(0);
      } else if (line.kind == LineKind::licence) {
        licences_ += line.part + " " + line.description + "; ";
      } else if (line.kind == LineKind::adapter) {
        adapters_.push_back({&line});
      } else if (line.is_network_part()) {
        stocks_.push_back({&line, static_cast<double>(*line.quantity)});
      }
    }
    std::ranges::stable_sort(stocks_, {}, [](const Stock& stock) { return stock.line->length_m; });
  }

  void run() {
    std::ranges::stable_sort(adapters_, {}, [&](const Cabled& one) { return -top_gbps(bare_row(*one.adapter)); });
    for (Cabled& cabled : adapters_) {
      cabled.offers = offers_for(*cabled.adapter);
    }
    // Every adapter gets a first cable before any gets a second.
    for (int port = 0; port < most_ports; ++port) {
      std::ranges::for_each(adapters_, [&](Cabled& cabled) { cable_port(cabled, port); });
    }
    std::ranges::for_each(adapters_, [&](Cabled& cabled) { add_rows(cabled); });
    for (PlanRow& row : plan_.rows) {
      for (const PlanRow& other : plan_.rows) {
        row.quoted->model_links += other.nic.name == row.nic.name ? other.count : 0;
      }
    }
    std::ranges::for_each(stocks_, [&](Stock& stock) { join_switches(stock); });
  }

 private:
  /// It holds until the next call.
  PlannedLink try_out(PlanRow row) {
    trial_.rows = {std::move(row)};
    return {trial_, 0, profiles_};
  }

  PlanRow bare_row(const QuoteLine& adapter) const {
    return {.row = adapter.row,
            .nic = {adapter.label(), adapter.name},
            .nic_details = *adapter.nic,
            .licences = licences_,
            .quoted = QuotedLinks{.adapter_row = adapter.row}};
  }

  int top_gbps(const PlanRow& row) {
    const PlannedLink link = try_out(row);
    int top = 0;
    for (const int speed : link.hardware.model == nullptr ? std::vector<int>{} : link.hardware.model->speeds_gbps) {
      const auto has_it = [&](const Socket& socket) { return !socket.lane_rates(speed).empty(); };
      const bool offered = link.nic_sockets.empty() || std::ranges::any_of(link.nic_sockets, has_it);
      top = offered && speed <= row.nic_details.speed_gbps.value_or(speed) ? std::max(top, speed) : top;
    }
    return top;
  }

  std::vector<Socket> sockets(const std::string& model) const {
    const SwitchProduct* product = find_named(parts_.switches, model);
    return product == nullptr ? std::vector<Socket>{} : sockets_of(*product, parts_);
  }

  /// The speed is that of the slowest part, unless an option gives it.
  PlanRow row_for(const QuoteLine& adapter, const QuoteLine* cable, const std::string& model) {
    PlanRow row = bare_row(adapter);
    const int top = top_gbps(row);
    int speed = top;
    if (cable != nullptr) {
      row.cable.written = cable->label();
      row.cable_details = *cable->cable;
      row.cable_vendor = cable->brand;
      row.length_m = cable->length_m;
      row.quoted->cable_row = cable->row;
      speed = std::min(speed, cable->cable->speed_gbps.value_or(speed));
      for (const std::string& name : cable->cable->plugs) {
        const Cage& plug = *find_named(parts_.cages, name);
        speed = std::min(speed, plug.lanes * plug.lane_gbps);
      }
    }
    if (const std::vector<Socket> all = sockets(model); !all.empty()) {
      row.switch_ = {model, model};
      row.switches = switches_.at(model) > 0 ? std::optional(switches_.at(model)) : std::nullopt;
      const bool adapts = cable == nullptr || cable->kind == LineKind::cable;
      speed = adapts ? std::min(speed, std::ranges::max(all, {}, &Socket::top_gbps).top_gbps()) : speed;
    }
    row.speed_gbps = speed_gbps_ || speed == 0 ? speed_gbps_ : speed;
    // Some dual-port boards can give one port the rate of both.
    const int sold = adapter.nic->speed_gbps ? speed : speed * adapter.nic->ports.value_or(1);
    row.quoted->adapter_gbps = !speed_gbps_ && sold < top ? std::optional(top) : std::nullopt;
    name_cable(row, parts_);
    return row;
  }

  /// Over the switches that suit it best: those with room for it, and of these the most numerous, as leaves are.
  std::optional<Offer> offer_of(const QuoteLine& adapter, Stock& stock) {
    std::optional<Offer> best;
    std::tuple<bool, int, bool, int> best_rank;
    const bool optic = stock.line->kind == LineKind::optic;
    for (const auto& [model, count] : switches_) {
      const PlannedLink link = try_out(row_for(adapter, stock.line, model));
      const Wiring* wiring = link.wiring();
      if (wiring == nullptr || !link.system->ethernet) {
        continue;
      }
      const auto pairs = [&](const Stock& other) {
        return links_per_module(*other.line, *stock.line, link.product->name) > 0;
      };
      const bool has_room = count == 0 || std::int64_t{wiring->capacity()} * count >= *adapter.quantity;
      const auto rank = std::tuple(!optic || std::ranges::any_of(stocks_, pairs), link.speed(), has_room, count);
      if (!best || rank > best_rank) {
        const int ends = stock.line->cable->breakout ? std::max(wiring->links_per_cage, 1) : 1;
        best = Offer{&stock, *link.row, optic ? 1 : ends, optic ? ends : 1};
        best->row.quoted->links_per_cage = optic ? std::nullopt : std::optional(ends);
        best_rank = rank;
      }
    }
    return best;
  }

  std::vector<Offer> offers_for(const QuoteLine& adapter) {
    std::vector<Offer> offers;
    int fastest = 0;
    for (Stock& stock : stocks_) {
      if (std::optional<Offer> offer = stock.line->kind == LineKind::fibre ? std::nullopt : offer_of(adapter, stock)) {
        stock.line->fits = true;
        fastest = std::max(fastest, *offer->row.speed_gbps);
        offers.push_back(std::move(*offer));
      }
    }
    std::erase_if(offers, [&](const Offer& offer) { return offer.row.speed_gbps != fastest; });
    // Last come those that the switches may need: straight cables, and optics of the switch's own brand.
    std::ranges::stable_sort(offers, {}, [&](const Offer& offer) {
      const QuoteLine& line = *offer.stock->line;
      const SwitchSystem* system =
          find_named(parts_.systems, find_named(parts_.switches, offer.row.switch_.name)->system);
      return std::pair(-offer.ports_per_piece, line.kind == LineKind::optic && line.brand == system->brand);
    });
    return offers;
  }

  bool optic_seats(const QuoteLine& module, const std::string& model) const {
    const Medium& medium = *find_named(parts_.media, module.name);
    const int gbps = medium.speed_gbps * branches_of(module);
    return std::ranges::any_of(sockets(model), [&](const Socket& socket) {
      return std::ranges::any_of(socket.lane_rates(medium.speed_gbps), [&](int lane) {
        const auto plug_fits = [&](const std::string& plug) {
          return fits(find_named(parts_.cages, plug), socket, LinkEnd::switch_, lane, gbps);
        };
        return contains(medium.lane_gbps, lane) && gbps <= lane * socket.lanes() &&
               std::ranges::all_of(module.cable->plugs, plug_fits);
      });
    });
  }

  /// How many adapters with the module `near` one module `far` serves in this switch. 0 if they do not pair.
  int links_per_module(const QuoteLine& far, const QuoteLine& near, const std::string& model) const {
    if (far.kind != LineKind::optic || !optic_seats(far, model)) {
      return 0;
    }
    const OpticalLanes there = optical_lanes(*find_named(parts_.media, far.name));
    const OpticalLanes here = optical_lanes(*find_named(parts_.media, near.name));
    const bool alike =
        there.family == here.family && there.gbps == here.gbps && (there.parallel || there.count == here.count);
    return alike ? branches_of(far) * (there.count / here.count) : 0;
  }

  /// Whether its grade and its two ends fit these modules. Without `far`, the other end may be any.
  bool suits(const QuoteLine& fibre, const QuoteLine& near, const QuoteLine* far = nullptr) const {
    const auto lanes = [&](const QuoteLine& module) {
      return optical_lanes(*find_named(parts_.media, module.name)).count;
    };
    if (far != nullptr && fibre.kind == LineKind::fibre && branches_of(fibre) > 1 &&
        lanes(*far) < lanes(near) * branches_of(fibre)) {
      return false;  // Each branch would get only some of the module's lanes.
    }
    const std::string one = fibre.connector.substr(0, fibre.connector.find(' '));
    const std::string other = fibre.connector.substr(fibre.connector.rfind(' ') + 1);
    const auto joins = [&](const std::string& here, const std::string& there) {
      return connectors_mate(here, near.connector) && (far == nullptr || connectors_mate(there, far->connector));
    };
    return fibre.kind == LineKind::fibre && (fibre.fibre == Fibre::single_mode) == (near.fibre == Fibre::single_mode) &&
           (joins(one, other) || joins(other, one));
  }

  /// How many more ports the offer can cable. A module that fits both ends goes to a further port of an adapter only if
  /// enough are left for the switches, or if the fibres show that it is meant to.
  int supply(const Offer& offer, int port) const {
    const QuoteLine& line = *offer.stock->line;
    const int all = whole_part(offer.stock->left * offer.ports_per_piece);
    if (port == 0 || line.kind != LineKind::optic || links_per_module(line, line, offer.row.switch_.name) == 0) {
      return all;
    }
    double ends = 0;
    double fibres = 0;
    int owed = 0;
    for (const Stock& stock : stocks_) {
      ends += stock.left * links_per_module(*stock.line, line, offer.row.switch_.name);
      fibres += suits(*stock.line, line) ? stock.left * branches_of(*stock.line) : 0;
      owed += stock.line->name == line.name ? whole_part(*stock.line->quantity - stock.left) : 0;
    }
    return std::clamp(whole_part(std::max((ends - owed) / 2, fibres - owed)), 0, all);
  }

  /// Cables the same port of each adapter of a line. But for the first port, that is all of them or none.
  void cable_port(Cabled& cabled, int port) {
    QuoteLine& adapter = *cabled.adapter;
    int wanted = *adapter.quantity;
    if (port >= adapter.nic->ports.value_or(1) || adapter.at_adapters != port * wanted) {
      return;
    }
    std::vector<std::pair<Offer*, int>> taken;
    for (Offer& offer : cabled.offers) {
      const int ports = std::min(wanted, supply(offer, port));
      offer.stock->left -= static_cast<double>(ports) / offer.ports_per_piece;
      wanted -= ports;
      taken.emplace_back(&offer, ports);
    }
    const bool keep = port == 0 || wanted == 0;
    (keep ? adapter.at_adapters : adapter.loose) += *adapter.quantity - wanted;
    for (const auto& [offer, ports] : taken) {
      const double pieces = static_cast<double>(ports) / offer->ports_per_piece;
      offer->row.count += keep ? ports * offer->links_per_port : 0;
      offer->stock->left += keep ? 0 : pieces;
      offer->stock->line->at_adapters =
          static_cast<int>(std::ceil(*offer->stock->line->quantity - offer->stock->left - slack));
    }
  }

  /// Takes up to `wanted` link ends from a line whose pieces have `each`, and returns how many it got.
  static int take(Stock& stock, int wanted, int each) {
    const int got = each == 0 ? 0 : std::min(wanted, whole_part(stock.left * each));
    stock.left -= got == 0 ? 0 : static_cast<double>(got) / each;
    stock.line->fits = stock.line->fits || got > 0;
    return got;
  }

  /// Returns the line of the modules that it took, if any.
  const QuoteLine* add_switch_ends(PlanRow& row, const QuoteLine& near) {
    const QuoteLine* far = nullptr;
    QuotedLinks& quoted = *row.quoted;
    const auto least = [](std::optional<double> one, std::optional<double> other) {
      return one && other ? std::min(one, other) : std::max(one, other);
    };
    quoted.switch_ends = 0;
    for (const bool own_line : {false, true}) {
      for (Stock& stock : stocks_) {
        const int each = (stock.line == &near) == own_line ? links_per_module(*stock.line, near, row.switch_.name) : 0;
        if (const int got = take(stock, row.count - *quoted.switch_ends, each); got > 0) {
          *quoted.switch_ends += got;
          quoted.links_per_cage = std::min(each, quoted.links_per_cage.value_or(each));
          far = stock.line;
          quoted.switch_brand = stock.line->brand;
          row.cable_details.reach_m = least(row.cable_details.reach_m, stock.line->cable->reach_m);
          row.cable_details.om3_reach_m = least(row.cable_details.om3_reach_m, stock.line->cable->om3_reach_m);
        }
      }
    }
    return far;
  }

  /// The row is judged by its longest fibre and its worst grade.
  void add_fibres(PlanRow& row, const QuoteLine& near, const QuoteLine* far) {
    int& count = row.quoted->fibres.emplace(0);
    for (Stock& stock : stocks_) {
      const QuoteLine& fibre = *stock.line;
      if (const int got = take(stock, row.count - count, suits(fibre, near, far) ? branches_of(fibre) : 0); got > 0) {
        count += got;
        row.length_m = std::max(row.length_m, fibre.length_m);
        row.fibre = row.fibre == Fibre::om3 ? row.fibre : fibre.fibre;
      }
    }
  }

  /// For adapters that nothing fits: the cable that was most likely meant, which is one that nothing else has taken.
  PlanRow misfit_row(const QuoteLine& adapter) {
    const Stock* meant = nullptr;
    const auto rank = [&](const Stock& stock) {
      return std::pair(!is_for_switches(*stock.line), stock.left * branches_of(*stock.line));
    };
    for (const Stock& stock : stocks_) {
      const bool is_free = stock.line->kind != LineKind::fibre && stock.line->at_adapters == 0;
      meant = is_free && (meant == nullptr || rank(stock) > rank(*meant)) ? &stock : meant;
    }
    const auto leaf = std::ranges::max_element(switches_, {}, [](const auto& entry) { return entry.second; });
    PlanRow row =
        row_for(adapter, meant == nullptr ? nullptr : meant->line, leaf == switches_.end() ? "" : leaf->first);
    row.count = *adapter.quantity;
    for (const Stock& stock : stocks_) {
      if (meant != nullptr && meant->line->kind == LineKind::optic && suits(*stock.line, *meant->line)) {
        row.length_m = std::max(row.length_m, stock.line->length_m);
      }
    }
    return row;
  }

  void add_rows(Cabled& cabled) {
    const QuoteLine& adapter = *cabled.adapter;
    if (cabled.offers.empty()) {
      plan_.rows.push_back(misfit_row(adapter));
      return;
    }
    // Adapters that lack a cable still need a port of the switch.
    Offer& first = cabled.offers.front();
    first.row.count += std::max(*adapter.quantity - adapter.at_adapters, 0) * first.links_per_port;
    for (Offer& offer : cabled.offers) {
      if (offer.row.count > 0 && offer.stock->line->kind == LineKind::optic) {
        add_fibres(offer.row, *offer.stock->line, add_switch_ends(offer.row, *offer.stock->line));
      }
      if (offer.row.count > 0) {
        offer.row.nic_details.ports = std::max(adapter.at_adapters / *adapter.quantity, 1) * offer.links_per_port;
        plan_.rows.push_back(offer.row);
      }
    }
  }

  /// The fastest cage, on any switch of the quote, that takes this plug. 0 if none does.
  int cage_gbps(const std::string& name) const {
    const Cage& plug = *find_named(parts_.cages, name);
    int gbps = 0;
    for (const auto& entry : switches_) {
      for (const Socket& socket : sockets(entry.first)) {
        const int shared = std::min(socket.top_gbps(), plug.lanes * std::min(plug.lane_gbps, socket.lane_gbps()));
        gbps = seats(plug, socket, LinkEnd::switch_) ? std::max(gbps, shared) : gbps;
      }
    }
    return gbps;
  }

  /// What one piece carries between two switches. 0 if it fits none.
  int switch_gbps(const QuoteLine& line) const {
    const CableDetails& cable = *line.cable;
    if (line.kind == LineKind::optic) {
      const auto seats_in = [&](const auto& entry) { return optic_seats(line, entry.first); };
      return std::ranges::any_of(switches_, seats_in) ? *cable.speed_gbps * branches_of(line) : 0;
    }
    int gbps = cable.speed_gbps.value_or(cable.plugs.empty() ? 0 : cage_gbps(cable.plugs.back()));
    for (const std::string& plug : cable.plugs) {
      gbps = std::min(gbps, cage_gbps(plug));
    }
    return gbps * branches_of(line);
  }

  bool is_for_switches(const QuoteLine& line) const { return switch_gbps(line) > 0; }

  /// Counts what is left of a line as links between switches.
  void join_switches(Stock& stock) {
    QuoteLine& line = *stock.line;
    const int gbps = line.kind == LineKind::fibre ? 0 : switch_gbps(line);
    line.fits = line.fits || gbps > 0;
    double pieces = whole_part(stock.left);
    if (line.kind == LineKind::optic && gbps > 0) {
      const double reach_m = line.cable->reach_m.value_or(find_named(parts_.media, line.name)->reach_m);
      const int wanted = whole_part(pieces * branches_of(line) / 2);
      int links = 0;
      bool has_fibres = false;
      for (Stock& fibre : stocks_) {
        const bool reaches = suits(*fibre.line, line, &line) && fibre.line->length_m <= reach_m;
        links += take(fibre, wanted - links, reaches ? 1 : 0);
        fibre.line->fits = fibre.line->fits || reaches;
        has_fibres = has_fibres || fibre.line->kind == LineKind::fibre;
      }
      pieces = static_cast<double>(has_fibres ? links : wanted) / branches_of(line);
    }
    plan_.quote->uplink_gbps += pieces * gbps;
  }

  Plan& plan_;
  const Catalogue& parts_;
  const Profiles& profiles_;
  std::optional<int> speed_gbps_;
  Plan trial_;
  std::map<std::string, int> switches_;  ///< How many of each model; 0 for one that an option names.
  std::string licences_;
  std::vector<Cabled> adapters_;
  std::vector<Stock> stocks_;
};

}  // namespace

void match_lines(Plan& plan, const Recogniser& known, std::optional<int> speed_gbps) {
  Matcher(plan, known, speed_gbps).run();
}

}  // namespace rocecheck
