// The one place for compiler extensions and facts about the processor.
#pragma once

#include <cstddef>

#define WEFT_NOINLINE [[gnu::noinline]]
#define WEFT_ALWAYS_INLINE [[gnu::always_inline]] inline
#define WEFT_COLD [[gnu::cold, gnu::noinline]]

// Finds a thread-local variable with one load, in a shared library too.
#define WEFT_FAST_TLS [[gnu::tls_model("initial-exec")]]

#if defined(__cpp_exceptions)
#define WEFT_EXCEPTIONS 1
#else
#define WEFT_EXCEPTIONS 0
#endif

#if defined(__has_feature)
#define WEFT_HAS_FEATURE(feature) __has_feature(feature)
#else
#define WEFT_HAS_FEATURE(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || WEFT_HAS_FEATURE(address_sanitizer)
#define WEFT_ASAN 1
#else
#define WEFT_ASAN 0
#endif

#if defined(__SANITIZE_THREAD__) || WEFT_HAS_FEATURE(thread_sanitizer)
#define WEFT_TSAN 1
#else
#define WEFT_TSAN 0
#endif

namespace weft::detail {

inline constexpr std::size_t cache_line = 64;

/// Tells the processor that this is a spin loop.
inline void cpu_relax() noexcept { __builtin_ia32_pause(); }

/// A side effect that costs nothing. The compiler may not merge two calls of a function that has one.
inline void opaque_side_effect() noexcept { __asm__ volatile(""); }

}  // namespace weft::detail
