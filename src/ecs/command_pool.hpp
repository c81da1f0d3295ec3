#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/base/spin_lock.hpp>
#include <weft/ecs/detail/command_list.hpp>

namespace weft::detail {

struct CommandBlock {
  CommandBlock* older = nullptr;

  /// How often it has gone back to the pool. A stale Pending may read it while another job has the block, and
  /// needs only to see that it differs, so accesses are relaxed.
  Atomic<std::uint32_t> serial{0};

  alignas(16) std::array<std::byte, 2 * max_command_size - 16> bytes;
};

/// The blocks that a world's commands are recorded in. Any job may use it. Blocks last as long as the pool.
class CommandPool {
 public:
  CommandPool() noexcept = default;
  CommandPool(const CommandPool&) = delete;
  CommandPool& operator=(const CommandPool&) = delete;
  ~CommandPool();

  CommandBlock& take();

  /// Takes the chain from `newest` to `oldest`.
  void give_back(CommandBlock& newest, CommandBlock& oldest) noexcept;

 private:
  struct Slab;

  CommandBlock& take_from_new_slab();

  SpinLock lock_;
  CommandBlock* free_ = nullptr;
  Slab* slabs_ = nullptr;
};

}  // namespace weft::detail
