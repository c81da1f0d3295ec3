#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>

namespace weft::detail {

/// Lays out JSON: commas, lines and indents. It remembers the first thing that it could not print.
class JsonPrinter {
 public:
  /// All that is within one line is on that line.
  enum class Spread : std::uint8_t { one_line, lines };

  void open_object(Spread spread) { open('{', '}', spread); }
  void open_array(Spread spread) { open('[', ']', spread); }
  void close();

  /// Comes before each value in an object.
  JsonPrinter& key(std::string_view name);

  /// `json` is a whole value.
  void put(std::string_view json);
  void put_string(std::string_view text) { put(in_quotes(text)); }

  Result<std::string> finish() &&;

 private:
  struct Open {
    char closer;
    Spread spread;
    bool is_empty = true;
  };

  void open(char opener, char closer, Spread spread);
  void new_line();
  std::string in_quotes(std::string_view text);

  std::string text_;
  std::vector<Open> open_;
  bool follows_key_ = false;
  Result<void> result_;
};

}  // namespace weft::detail
