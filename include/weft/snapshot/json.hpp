// A world as JSON, to read, diff and write by hand. docs/reflection.md specifies it.
//
// Exporting only reads the world, and needs nobody to be writing it. Importing is structural.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <weft/snapshot/save.hpp>

namespace weft {

/// All that save() would write, as UTF-8. The same state always gives the same text, and importing that gives
/// the same state_hash().
Result<std::string> export_json(const World& world, const SkipType& skip = {});

/// As load(), except that a float takes the nearest value to what is written. An error names the line.
Result<void> import_json(World& world, std::string_view text, const LoadOptions& options = {});

/// As save_file() and load_file().
Result<void> export_json_file(const World& world, const std::filesystem::path& path,
                              const SkipType& skip = {});
Result<void> import_json_file(World& world, const std::filesystem::path& path,
                              const LoadOptions& options = {});

/// A JSON Schema, draft 2020-12, for the worlds that hold the reflected types and the tags registered so far.
/// It fails only for a name that is not UTF-8.
Result<std::string> json_schema();

}  // namespace weft
