#pragma once

#include <weft/containers/detail/atomic_list.hpp>
#include <weft/containers/detail/stable_slots.hpp>

namespace weft {

/// An AtomicArray that is never full, under the same contract (atomic_array.hpp). It grows by segments of
/// doubling length, allocated outside the lock, so growth moves no element and holds up no other thread.
/// An empty one allocates nothing, and only the destructor frees a segment.
template <class T>
class StableVector : public detail::AtomicList<T, detail::SegmentedSlots> {
 public:
  StableVector() = default;

  /// About 2^36.
  std::size_t max_size() const noexcept { return this->slots().max_count(); }

  /// May overlap any other call.
  void reserve(std::size_t count) { this->slots().grow_to(count); }
};

}  // namespace weft
