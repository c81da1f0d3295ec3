// The system's shared libraries.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <weft/base/result.hpp>
#include <weft/reload/detail/module_entry.hpp>

#include "base/address_range.hpp"

namespace weft::detail::os {

/// Fails unless `bytes` are a shared library that its linker has finished.
Result<void> check_complete(std::string_view bytes);

struct LibraryFacts {
  ModuleAbi abi;
  AddressRange extent;  ///< Relative to where it will be loaded.
};

/// Checks that `bytes` are a complete module, and changes them so that it shares no variable with its other
/// builds.
Result<LibraryFacts> prepare_module(std::string& bytes);

/// A private copy of a shared library, which no change to its file can reach, and which leaves nothing on a
/// disk.
class Library {
 public:
  /// Runs its static initialisers. `name` is for the process's list of mappings.
  static Result<std::unique_ptr<Library>> open(std::string_view bytes, const std::string& name);

  Library(void* handle, int copy, std::string path) noexcept;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  std::uintptr_t base() const noexcept;
  const void* find(const char* symbol) const noexcept;

  /// Leaves it loaded for the life of the process.
  void keep_loaded() noexcept { handle_ = nullptr; }

 private:
  void* handle_;
  int copy_;
  std::string path_;
};

}  // namespace weft::detail::os
