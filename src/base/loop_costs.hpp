#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/base/atomic.hpp>
#include <weft/base/function_ref.hpp>

namespace weft::detail {

/// Tells loop bodies apart. Each lambda has a type of its own, and so its own function behind a FunctionRef.
struct CallSite {
  template <class Signature>
  explicit CallSite(FunctionRef<Signature> body) noexcept
      : hash{reinterpret_cast<std::uintptr_t>(body.invoke_) * 0x9e3779b97f4a7c15} {}

  std::uint64_t hash;
};

/// What an element last cost at each call site of parallel_for, in CPU ticks. It is a cache of estimates:
/// sites may push each other out, and racing writers are harmless, so all accesses are relaxed.
class LoopCosts {
 public:
  std::optional<float> recall(CallSite site) const noexcept {
    const std::uint64_t entry = entries_[index_of(site)].load(relaxed);
    return entry >> 32U == tag_of(site)
               ? std::optional{std::bit_cast<float>(static_cast<std::uint32_t>(entry))}
               : std::nullopt;
  }

  /// Small changes are not written, so that the workers can all keep the table in their caches.
  void remember(CallSite site, float cost) noexcept {
    if (const std::optional<float> known = recall(site);
        !known || cost > 1.5F * *known || *known > 1.5F * cost) {
      entries_[index_of(site)].store(tag_of(site) << 32U | std::bit_cast<std::uint32_t>(cost), relaxed);
    }
  }

 private:
  static std::size_t index_of(CallSite site) noexcept { return site.hash >> 54U; }
  static std::uint64_t tag_of(CallSite site) noexcept { return (site.hash >> 22U & 0xffff'ffffU) | 1U; }

  std::array<Atomic<std::uint64_t>, 1024> entries_{};
};

}  // namespace weft::detail
