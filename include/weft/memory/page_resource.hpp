#pragma once

#include <cstddef>
#include <memory_resource>

#include <weft/memory/cpu_pages.hpp>

namespace weft {

/// A PageCursor for `std::pmr` containers, with the same rule: one job at a time. Deallocating does nothing.
/// A container must end before its resource does, and before the tag is released; to hand its elements to a
/// later stage, hand on a span of them, if they need no destructor.
///
/// Past the hard cap it throws a `std::bad_alloc` whose `what()` names the tag and the sizes, or aborts with
/// that message where exceptions are off.
class PageResource final : public std::pmr::memory_resource {
 public:
  PageResource(CpuPages& pages, MemoryTag tag) noexcept : bump_{pages.table(), tag} {}

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* /*bytes*/, std::size_t /*size*/, std::size_t /*alignment*/) noexcept override {}
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  detail::Bump bump_;
};

}  // namespace weft
