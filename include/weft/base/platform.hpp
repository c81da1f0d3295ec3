// The one place for compiler extensions and facts about the processor.
#pragma once

#include <cstddef>
#include <cstdint>

#define WEFT_NOINLINE [[gnu::noinline]]
#define WEFT_ALWAYS_INLINE [[gnu::always_inline]] inline
#define WEFT_COLD [[gnu::cold, gnu::noinline]]

/// Gives each executable and shared library its own copy of an inline variable.
#define WEFT_PER_MODULE [[gnu::visibility("hidden")]]
/// Lets a host find a symbol of a shared library, whatever the default visibility.
#define WEFT_EXPORT [[gnu::visibility("default")]]
#define WEFT_FUNCTION_SIGNATURE __PRETTY_FUNCTION__
#define WEFT_TRANSLATION_UNIT __BASE_FILE__

// NOLINTBEGIN(modernize-macro-to-enum): these are for #if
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
// NOLINTEND(modernize-macro-to-enum)

// Keeps ThreadSanitizer from seeing a function at all, its entry and exit included.
#if !WEFT_TSAN
#define WEFT_NO_TSAN
#elif defined(__clang__)
#define WEFT_NO_TSAN [[clang::disable_sanitizer_instrumentation]]
#else
#define WEFT_NO_TSAN [[gnu::no_sanitize_thread]]
#endif

namespace weft::detail {

inline constexpr std::size_t cache_line = 64;

/// Tells the processor that this is a spin loop.
inline void cpu_relax() noexcept { __builtin_ia32_pause(); }

/// A clock for estimates: cheap to read, and only roughly of the rate below.
inline std::uint64_t cpu_ticks() noexcept { return __builtin_ia32_rdtsc(); }
inline constexpr std::uint64_t cpu_ticks_per_microsecond = 2500;

WEFT_ALWAYS_INLINE void prefetch(const void* address) noexcept { __builtin_prefetch(address); }

/// Processors that lack the instruction ignore it.
template <class T>
void prefetch_for_write(const T* address) noexcept {
  __asm__("prefetchw (%0)" : : "r"(address));
}

/// Where the calling function's frame is on the real stack, even when a sanitizer moves its variables.
WEFT_ALWAYS_INLINE const std::byte* stack_position() noexcept {
  return static_cast<const std::byte*>(__builtin_frame_address(0));
}

/// A side effect that costs nothing. The compiler may not merge two calls of a function that has one.
inline void opaque_side_effect() noexcept { __asm__ volatile(""); }

}  // namespace weft::detail
