#include <weft/memory/cpu_pages.hpp>

#include <cstdint>
#include <string>

#include "base/os_pages.hpp"
#include "memory/page_source.hpp"

namespace weft {
namespace {

static_assert(page_size == detail::os::huge_page_size);

struct CpuBlock final : detail::PageBlock {
  ~CpuBlock() override {
    if (mapped != nullptr) {
      detail::os::unmap_pages(mapped, size);
    }
  }

  std::size_t size = 0;
};

class CpuSource final : public detail::PageSource {
 public:
  const char* name() const noexcept override { return "the CPU pages"; }

  Result<std::unique_ptr<detail::PageBlock>> make_block(std::size_t size, std::uint32_t /*type*/) override {
    auto block = std::make_unique<CpuBlock>();
    block->size = size;
    block->mapped = detail::os::map_pages(size);
    if (block->mapped == nullptr) {
      return Error{"the system refused " + std::to_string(size) + " bytes"};
    }
    block->origin = reinterpret_cast<std::uintptr_t>(block->mapped);
    return block;
  }
};

}  // namespace

CpuPages::CpuPages(const PageLimits& limits) : PagePool{limits, std::make_unique<CpuSource>()} {}

}  // namespace weft
