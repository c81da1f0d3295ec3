#include "ecs/system_graph.hpp"

#include <algorithm>
#include <optional>

namespace weft::detail {
namespace {

std::string in_quotes(std::string_view name) { return '"' + std::string{name} + '"'; }

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The first thing that `writer` writes and `user` uses.
std::optional<Use> first_written(const Access& writer, const Access& user) noexcept {
  const auto found = std::ranges::find_if(
      writer.uses, [&](Use use) { return use.writes && user.allows({use.type, use.holder, false}); });
  return found != writer.uses.end() ? std::optional{*found} : std::nullopt;
}

bool conflict(const Access& a, const Access& b) noexcept {
  return a.reach == Reach::exclusive || b.reach == Reach::exclusive || first_written(a, b) ||
         first_written(b, a);
}

/// Graphviz gives backslashes and ampersands a meaning in labels.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '&' || static_cast<unsigned char>(c) < ' ') {
      result.append("&#").append(std::to_string(c)).append(";");
    } else {
      result += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
  }
  return result + '"';
}

}  // namespace

SystemGraph::SystemGraph(std::vector<const SystemDeclaration*> systems)
    : systems_{std::move(systems)}, nodes_(systems_.size()) {}

Result<SystemGraph> SystemGraph::build(std::vector<const SystemDeclaration*> systems) {
  if (systems.size() > Schedule::max_systems) {
    return Error{"a schedule holds " + std::to_string(Schedule::max_systems) + " systems, and this one has " +
                 std::to_string(systems.size())};
  }
  SystemGraph graph{std::move(systems)};
  for (std::size_t system = 0; system < graph.nodes_.size(); ++system) {
    if (*graph.find(graph.name_of(system)) != system) {
      return Error{"two systems are named " + in_quotes(graph.name_of(system))};
    }
    if (const Result<void> added = graph.add_explicit_order(system); !added) {
      return added.error();
    }
  }
  graph.add_conflicts();
  graph.sort();
  return graph;
}

Result<std::size_t> SystemGraph::find(std::string_view name) const {
  for (std::size_t system = 0; system < nodes_.size(); ++system) {
    if (name_of(system) == name) {
      return system;
    }
  }
  return Error{"there is no system " + in_quotes(name)};
}

Result<void> SystemGraph::add_explicit_order(std::size_t system) {
  const SystemOrder& order = systems_[system]->order;
  for (const std::vector<std::string>* names : {&order.after, &order.before}) {
    const bool after = names == &order.after;
    for (const std::string& name : *names) {
      const Result<std::size_t> other = find(name);
      if (!other) {
        return Error{other.error().message + " for " + in_quotes(name_of(system)) + " to run " +
                     (after ? "after" : "before")};
      }
      if (Result<void> added =
              after ? add_explicit_arrow(system, *other) : add_explicit_arrow(*other, system);
          !added) {
        return added;
      }
    }
  }
  return {};
}

Result<void> SystemGraph::add_explicit_arrow(std::size_t waiter, std::size_t awaited) {
  if (waiter != awaited && !waits(awaited, waiter)) {
    add_arrow(waiter, awaited);
    return {};
  }
  std::string message = "the systems' order has a cycle: " + in_quotes(name_of(waiter));
  for (const std::size_t system : chain(awaited, waiter)) {
    message += " after " + in_quotes(name_of(system));
  }
  return Error{std::move(message)};
}

/// A conflict follows the order of adding unless earlier arrows have settled it. Nearest first, most are
/// settled.
void SystemGraph::add_conflicts() {
  for (std::size_t later = 0; later < nodes_.size(); ++later) {
    for (std::size_t earlier = later; earlier-- != 0;) {
      if (!waits(later, earlier) && !waits(earlier, later) &&
          conflict(systems_[later]->access, systems_[earlier]->access)) {
        add_arrow(later, earlier);
      }
    }
  }
}

void SystemGraph::add_arrow(std::size_t waiter, std::size_t awaited) {
  if (std::ranges::find(nodes_[waiter].awaited, awaited) != nodes_[waiter].awaited.end()) {
    return;
  }
  nodes_[waiter].awaited.push_back(awaited);
  for (std::size_t system = 0; system < nodes_.size(); ++system) {
    if (system == waiter || waits(system, waiter)) {
      (nodes_[system].all_awaited |= nodes_[awaited].all_awaited).set(awaited);
    }
  }
}

void SystemGraph::sort() {
  Bitmap<Schedule::max_systems> placed;
  while (order_.size() != nodes_.size()) {
    std::size_t system = 0;
    while (placed[system] || !placed.contains_all(nodes_[system].all_awaited)) {
      ++system;
    }
    placed.set(system);
    order_.push_back(system);
  }
}

std::vector<std::size_t> SystemGraph::chain(std::size_t from, std::size_t to) const {
  std::vector<std::size_t> steps{from};
  while (steps.back() != to) {
    const std::vector<std::size_t>& next = nodes_[steps.back()].awaited;
    const auto direct = std::ranges::find(next, to);
    steps.push_back(direct != next.end() ? to : *std::ranges::find_if(next, [&](std::size_t system) {
      return waits(system, to);
    }));
  }
  return steps;
}

std::string SystemGraph::reason(std::size_t waiter, std::size_t awaited) const {
  const SystemDeclaration& later = *systems_[waiter];
  const SystemDeclaration& earlier = *systems_[awaited];
  if (is_listed(later.order.after, name_of(awaited)) || is_listed(earlier.order.before, name_of(waiter))) {
    return "it is ordered so";
  }
  for (const SystemDeclaration* system : {&later, &earlier}) {
    if (system->access.reach == Reach::exclusive) {
      return in_quotes(system->access.system) +
             (system->is_sync_point ? " is a sync point" : " takes the whole world");
    }
  }
  if (const std::optional<Use> use = first_written(earlier.access, later.access)) {
    return later.access.allows(*use)
               ? "both write " + use->what()
               : "it reads " + use->what() + ", which " + in_quotes(name_of(awaited)) + " writes";
  }
  if (const std::optional<Use> use = first_written(later.access, earlier.access)) {
    return "it writes " + use->what() + ", which " + in_quotes(name_of(awaited)) + " reads";
  }
  return {};
}

Result<std::string> SystemGraph::why(std::string_view system, std::string_view other) const {
  const Result<std::size_t> waiter = find(system);
  const Result<std::size_t> awaited = find(other);
  if (!waiter || !awaited) {
    return (waiter ? awaited : waiter).error();
  }
  if (!waits(*waiter, *awaited)) {
    return in_quotes(system) + " does not wait for " + in_quotes(other) + '\n';
  }
  const std::vector<std::size_t> steps =
      reason(*waiter, *awaited).empty() ? chain(*waiter, *awaited) : std::vector{*waiter, *awaited};
  std::string lines;
  for (std::size_t step = 0; step + 1 < steps.size(); ++step) {
    lines += in_quotes(name_of(steps[step])) + " waits for " + in_quotes(name_of(steps[step + 1])) + ": " +
             reason(steps[step], steps[step + 1]) + '\n';
  }
  return lines;
}

std::string SystemGraph::to_dot() const {
  const auto node = [](std::size_t system) { return 's' + std::to_string(system); };
  std::string dot = "digraph schedule {\n";
  for (const std::size_t system : order_) {
    dot += "  " + node(system) + " [label=" + dot_string(name_of(system)) +
           (systems_[system]->is_sync_point ? ", shape=diamond];\n" : ", shape=box];\n");
    for (const std::size_t awaited : awaited_by(system)) {
      dot += "  " + node(awaited) + " -> " + node(system) + " [label=" + dot_string(reason(system, awaited)) +
             "];\n";
    }
  }
  return dot + "}\n";
}

}  // namespace weft::detail
