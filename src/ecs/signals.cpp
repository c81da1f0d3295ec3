#include "ecs/signals.hpp"

#include <weft/ecs/detail/loop.hpp>

namespace weft::detail {

Connection Signals::connect(Signal signal, TypeId type, Handler handler) {
  const Connection connection{++connections_made_};
  by_key_[key_of(signal, type)].push_back({connection, std::move(handler)});
  return connection;
}

Connection Signals::connect(SkipHandler handler) {
  check(handler != nullptr, "a handler of skipped commands may not be empty");
  const Connection connection{++connections_made_};
  for_skips_.push_back({connection, std::move(handler)});
  return connection;
}

void Signals::disconnect(Connection connection) {
  const auto is_it = [connection](const auto& listener) { return listener.connection == connection; };
  std::erase_if(for_skips_, is_it);
  for (auto& [key, listeners] : by_key_) {
    std::erase_if(listeners, is_it);
  }
  erase_if(by_key_, [](const auto& entry) { return entry.second.empty(); });
}

void Signals::fire(Signal signal, Row row, const Column& column) noexcept {
  const auto found = by_key_.find(key_of(signal, column.id));
  if (found == by_key_.end()) {
    return;
  }
  const Loop loop{world_, &reactions_};
  for (const Listener<Handler>& listener : found->second) {
    listener.handler(reactions_, row.chunk->entities()[row.index], row.cell(column));
  }
}

void Signals::fire_for_removal(Row row, std::span<const TypeId> types) noexcept {
  for (const TypeId type : types) {
    if (const Column* column = row.archetype().find(type)) {
      fire(Signal::remove, row, *column);
    }
  }
}

void Signals::apply_reactions() {
  const Hold hold{*this};
  reactions_.apply();
}

void Signals::report(const SkippedCommand& skipped) {
  ++skip_count_;
  if (!for_skips_.empty()) {
    Loop loop{world_, &reactions_};
    for (const Listener<SkipHandler>& listener : for_skips_) {
      listener.handler(skipped);
    }
    loop.finish();
    react();
  }
}

}  // namespace weft::detail
