// The layer that all of Weft's lock-free code stands on. Nothing else names std::atomic or a fence,
// so a model checker that replaces this file runs the real code.
#pragma once

#include <atomic>

namespace weft::detail {

template <class T>
using Atomic = std::atomic<T>;

inline constexpr std::memory_order relaxed = std::memory_order_relaxed;
inline constexpr std::memory_order acquire = std::memory_order_acquire;
inline constexpr std::memory_order release = std::memory_order_release;
inline constexpr std::memory_order acq_rel = std::memory_order_acq_rel;
inline constexpr std::memory_order seq_cst = std::memory_order_seq_cst;

/// Keeps the compiler from moving memory accesses across it. It is the cheap half of a pair whose other
/// half, os::fence_all_threads(), makes it act as a full fence.
inline void light_fence() noexcept { std::atomic_signal_fence(seq_cst); }

}  // namespace weft::detail
