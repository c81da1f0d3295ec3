// The two symbols that a module exports.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <weft/base/platform.hpp>
#include <weft/base/process.hpp>
#include <weft/ecs/detail/enrolment.hpp>

namespace weft {
struct ModuleContext;
}

namespace weft::detail {

/// What must match before a module is even mapped. The host reads it from the file, so it holds no address.
struct ModuleAbi {
  std::uint32_t format;  ///< Raised whenever this struct or ModuleEntry changes.
  std::uint32_t sanitizers;
  /// These tell standard libraries, and their debugging modes, apart.
  std::uint32_t string_size;
  std::uint32_t vector_size;
};

/// Not inline, since each source file must see its own compiler's.
constexpr ModuleAbi own_abi{1, WEFT_ASAN + 2 * WEFT_TSAN, sizeof(std::string), sizeof(std::vector<int>)};

struct ModuleEntry {
  const char* (*weft_build)() noexcept;
  bool (*join)(Process& host) noexcept;
  ImageTypes (*types)() noexcept;
  void* (*create)(const ModuleContext& context);
  void (*destroy)(void* object) noexcept;
  /// It lies in the module, which makes the hook's job one of the module's: its token stops with the others.
  const char* load_hook_name;
};

/// The version of this copy of Weft, and a hash of its sources. Copies share private types, so no less will
/// do.
const char* weft_build() noexcept;

/// join_process(), unless this copy of Weft has already made state of its own.
bool try_join_process(Process& host) noexcept;

template <class T>
concept ModuleClass = std::constructible_from<T, const ModuleContext&>;

template <ModuleClass T>
constexpr ModuleEntry module_entry() noexcept {
  return {
      .weft_build = weft_build,
      .join = try_join_process,
      .types = []() noexcept { return ImageTypes{&this_module, image_types}; },
      .create = [](const ModuleContext& context) -> void* { return std::make_unique<T>(context).release(); },
      .destroy = [](void* object) noexcept { delete static_cast<T*>(object); },
      .load_hook_name = "load hook",
  };
}

}  // namespace weft::detail
