#include "ecs/command_pool.hpp"

#include <memory>
#include <mutex>
#include <utility>

namespace weft::detail {

struct CommandPool::Slab {
  std::array<CommandBlock, 16> blocks;
  Slab* older = nullptr;
};

CommandPool::~CommandPool() {
  while (slabs_ != nullptr) {
    const std::unique_ptr<Slab> slab{std::exchange(slabs_, slabs_->older)};
  }
}

CommandBlock& CommandPool::take() {
  if (const std::scoped_lock lock{lock_}; free_ != nullptr) {
    return *std::exchange(free_, free_->older);
  }
  return take_from_new_slab();
}

CommandBlock& CommandPool::take_from_new_slab() {
  auto slab = std::make_unique_for_overwrite<Slab>();
  auto& blocks = slab->blocks;
  for (std::size_t i = 1; i + 1 < blocks.size(); ++i) {
    blocks[i].older = &blocks[i + 1];
  }
  const std::scoped_lock lock{lock_};
  blocks.back().older = std::exchange(free_, &blocks[1]);
  slab->older = slabs_;
  slabs_ = slab.release();
  return blocks.front();
}

void CommandPool::give_back(CommandBlock& newest, CommandBlock& oldest) noexcept {
  for (CommandBlock* block = &newest; block != nullptr; block = block->older) {
    block->serial.store(block->serial.load(relaxed) + 1, relaxed);
  }
  const std::scoped_lock lock{lock_};
  oldest.older = std::exchange(free_, &newest);
}

}  // namespace weft::detail
