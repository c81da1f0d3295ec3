#include <weft/memory/page_pool.hpp>

#include <utility>

#include "memory/page_table.hpp"

namespace weft {

PagePool::PagePool(const PageLimits& limits, std::unique_ptr<detail::PageSource> source)
    : table_{std::make_unique<detail::PageTable>(limits, std::move(source))} {}

PagePool::~PagePool() = default;

void PagePool::release(MemoryTag tag) noexcept { table_->release(tag); }
PageLimits PagePool::limits() const noexcept { return table_->limits(); }
PoolUsage PagePool::usage() const noexcept { return table_->usage(); }
void PagePool::usage_by_tag(std::vector<TagUsage>& tags) const { table_->usage_by_tag(tags); }

}  // namespace weft
