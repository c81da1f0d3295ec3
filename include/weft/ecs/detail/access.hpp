// What a system has declared that it reads and writes.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <weft/ecs/type_context.hpp>

namespace weft::detail {

enum class Holder : std::uint8_t { component, resource };

struct Use {
  bool is_of_same(Use other) const noexcept { return type == other.type && holder == other.holder; }

  /// Names the component or resource, for messages.
  std::string what() const;

  TypeId type;
  Holder holder;
  bool writes;
};

/// Beyond its `uses`.
enum class Reach : std::uint8_t { nothing, reads_all, exclusive };

struct Access {
  bool allows(Use use) const noexcept;

  std::string system;
  std::vector<Use> uses;
  Reach reach = Reach::nothing;
};

}  // namespace weft::detail
