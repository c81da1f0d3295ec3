// JSON text as a tree. json_document.cpp is the only file that sees nlohmann-json, whose own tree would lose
// repeated keys, lines and the digits of a float.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "snapshot/memory_budget.hpp"

namespace weft::detail {

/// How deep arrays and objects may nest.
inline constexpr std::size_t max_json_depth = 1024;

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

/// The nodes of a document lie in the order of the text, so what is in a node follows it.
struct JsonNode {
  class Iterator {
   public:
    explicit Iterator(const JsonNode* node) noexcept : node_{node} {}

    const JsonNode& operator*() const noexcept { return *node_; }
    void operator++() noexcept { node_ += node_->extent; }
    bool operator==(const Iterator&) const = default;

   private:
    const JsonNode* node_;
  };

  // Its elements or members.
  Iterator begin() const noexcept { return Iterator{this + 1}; }
  Iterator end() const noexcept { return Iterator{this + extent}; }

  /// A member of an object, or null.
  const JsonNode* find(std::string_view name) const noexcept;

  JsonKind kind = JsonKind::null;
  std::size_t size = 0;      ///< How many elements or members it has.
  std::size_t extent = 1;    ///< How many nodes it takes, with all that is in it.
  std::size_t position = 0;  ///< Of the end of its first token.
  std::string_view key;      ///< If it is a member.
  std::string_view text;     ///< Of a string, a number or a boolean.
};

class JsonDocument {
 public:
  /// Allows a byte-order mark and comments, and refuses a repeated key. `text` outlives the result.
  static Result<JsonDocument> parse(std::string_view text, MemoryBudget& budget);

  const JsonNode& root() const noexcept { return nodes_.front(); }

  /// `what` continues the node's place: "line 7: entities[2].id " + what.
  Error fault(const JsonNode& node, const std::string& what) const;

 private:
  class Builder;

  explicit JsonDocument(std::string_view text) noexcept : source_{text} {}

  std::string line_of(std::size_t position) const;

  std::string_view source_;
  std::vector<JsonNode> nodes_;
  std::vector<char> texts_;  ///< It never grows, so the nodes can point into it.
};

/// A node for a message: `"abc"`, `12` or `an array`.
std::string shown(const JsonNode& node);

/// As a JSON string, or nothing if it is not UTF-8.
std::optional<std::string> json_string(std::string_view text);

}  // namespace weft::detail
