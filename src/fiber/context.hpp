#pragma once

#include <cstddef>

#include <weft/fiber/fiber.hpp>

namespace weft::detail {

/// The Itanium C++ ABI's __cxa_eh_globals. The runtime keeps one for each thread, but it describes the code
/// that is running, so it must travel with that code.
struct ExceptionState {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

/// A stack, and where the code on it is suspended.
/// A thread's own stack has one too, whose bounds are known only under AddressSanitizer.
struct Context : ContextHead {
  std::byte* low = nullptr;  ///< The lowest usable byte. The guard lies below.
  std::byte* top = nullptr;  ///< Where the first frame goes.
  std::size_t size = 0;      ///< What was asked for. There is some more between `low` and `top`.

  FiberBody* unstarted_body = nullptr;

  void* asan_fake_stack = nullptr;
  void* tsan_fiber = nullptr;
  unsigned valgrind_id = 0;
};

}  // namespace weft::detail
