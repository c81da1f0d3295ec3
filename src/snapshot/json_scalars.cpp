#include "snapshot/json_scalars.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "snapshot/bytes.hpp"
#include "snapshot/numbers.hpp"

namespace weft::detail {
namespace {

/// From here on a double, which is all that many JSON tools have, no longer tells whole numbers apart.
constexpr std::int64_t first_unsafe_integer = std::int64_t{1} << 53U;

constexpr std::string_view nan_prefix = "NaN:0x";

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
constexpr BitsOf<T> usual_nan = static_cast<BitsOf<T>>(sizeof(T) == 4 ? 0x7fc0'0000 : 0x7ff8'0000'0000'0000);

/// Nothing unless all of the text is a `T`.
template <class T, class... Base>
std::optional<T> parsed(std::string_view text, Base... base) noexcept {
  T value{};
  const char* const start = text.data();
  const char* const end = start + text.size();
  const auto [after, error] = std::from_chars(start, end, value, base...);
  return error == std::errc{} && after == end ? std::optional{value} : std::nullopt;
}

template <class T>
const std::byte* bytes_of(const T& value) noexcept {
  return reinterpret_cast<const std::byte*>(&value);
}

void append_hex(std::string& text, std::uint64_t value, std::size_t digits) {
  while (digits-- != 0) {
    text += "0123456789abcdef"[value >> (4 * digits) & 15U];
  }
}

template <class T>
std::string float_json(TypeKind kind, const std::byte* number) {
  const auto value = read_unaligned<T>(number);
  if (std::isfinite(value)) {
    return value == 0 && std::signbit(value) ? "-0.0"
                                             : number_text(kind, number);  // -0 is an integer to some
  }
  if (std::isinf(value)) {
    return value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  }
  const auto bits = read_unaligned<BitsOf<T>>(number);
  if (bits == usual_nan<T>) {
    return "\"NaN\"";
  }
  std::string text = '"' + std::string{nan_prefix};
  append_hex(text, bits, 2 * sizeof(T));
  return text + '"';
}

/// Whether a number that is out of a float's range is so by being close to 0.
bool is_tiny(std::string_view number) noexcept {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  const std::size_t point = std::min(number.find('.'), mark);
  const std::size_t first_digit = number.find_first_of("123456789");
  std::string_view exponent = number.substr(std::min(mark + 1, number.size()));
  exponent.remove_prefix(exponent.starts_with('+') ? 1 : 0);
  const std::optional<std::int64_t> power = exponent.empty() ? 0 : parsed<std::int64_t>(exponent);
  return power ? *power < static_cast<std::int64_t>(first_digit) - static_cast<std::int64_t>(point)
               : exponent.starts_with('-');
}

/// The NaN whose bits `digits` gives. One of the other width keeps only its sign.
template <class T>
std::optional<BitsOf<T>> nan_bits(std::string_view digits) noexcept {
  const std::optional<std::uint64_t> bits = parsed<std::uint64_t>(digits, 16);
  const bool is_nan =
      bits && (digits.size() == 8 ? std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)))
                                  : digits.size() == 16 && std::isnan(std::bit_cast<double>(*bits)));
  if (!is_nan) {
    return std::nullopt;
  }
  const std::uint64_t sign = *bits >> (4 * digits.size() - 1);
  return static_cast<BitsOf<T>>(digits.size() == 2 * sizeof(T) ? *bits
                                                               : sign << (8 * sizeof(T) - 1) | usual_nan<T>);
}

/// Straight from the digits, since rounding them to a double first could give another float.
template <class T>
std::optional<BitsOf<T>> float_bits(const JsonNode& node) noexcept {
  std::optional<T> value;
  if (node.kind == JsonKind::number) {
    value = parsed<T>(node.text);
    if (!value && is_tiny(node.text)) {
      value = node.text.starts_with('-') ? -T{0} : T{0};
    }
  } else if (node.text == "Infinity" || node.text == "-Infinity") {
    value = parsed<T>(node.text);
  } else if (node.text == "NaN") {
    return usual_nan<T>;
  } else if (node.text.starts_with(nan_prefix)) {
    return nan_bits<T>(node.text.substr(nan_prefix.size()));
  }
  return value ? std::optional{std::bit_cast<BitsOf<T>>(*value)} : std::nullopt;
}

template <class T>
bool read_float(const JsonNode& node, std::byte* number) noexcept {
  const std::optional<BitsOf<T>> bits = float_bits<T>(node);
  if (bits) {
    std::memcpy(number, &*bits, sizeof(T));
  }
  return bits.has_value();
}

bool is_unsafe_integer(TypeKind kind, const std::byte* number) noexcept {
  if (kind == TypeKind::uint64) {
    return read_unaligned<std::uint64_t>(number) >= std::uint64_t{first_unsafe_integer};
  }
  const std::int64_t value = kind == TypeKind::int64 ? read_unaligned<std::int64_t>(number) : 0;
  return value >= first_unsafe_integer || value <= -first_unsafe_integer;
}

/// A string counts only where number_json() writes one, so that "12" stays text.
bool read_integer(const JsonNode& node, TypeKind kind, std::byte* number) noexcept {
  const auto store = [&](TypeKind from, const std::byte* value) {
    return (node.kind == JsonKind::number || is_unsafe_integer(from, value)) &&
           round_number(from, value, kind, number);
  };
  if (const std::optional<std::int64_t> value = parsed<std::int64_t>(node.text)) {
    return store(TypeKind::int64, bytes_of(*value));
  }
  if (const std::optional<std::uint64_t> value = parsed<std::uint64_t>(node.text)) {
    return store(TypeKind::uint64, bytes_of(*value));
  }
  const std::optional<double> value = parsed<double>(node.text);
  return value && std::abs(*value) < double{first_unsafe_integer} &&
         store(TypeKind::float64, bytes_of(*value));
}

}  // namespace

Error must_be(std::string_view expected, const JsonNode& node) {
  return {"must be " + std::string{expected} + ", not " + shown(node)};
}

std::string number_json(TypeKind kind, const std::byte* number) {
  if (kind == TypeKind::boolean) {
    return *number != std::byte{0} ? "true" : "false";
  }
  if (is_float(kind)) {
    return kind == TypeKind::float32 ? float_json<float>(kind, number) : float_json<double>(kind, number);
  }
  return is_unsafe_integer(kind, number) ? '"' + number_text(kind, number) + '"' : number_text(kind, number);
}

Result<void> read_json_number(const JsonNode& node, TypeKind kind, std::byte* number) {
  bool is_read = false;
  if (node.kind == JsonKind::boolean) {
    const bool value = node.text == "true";
    is_read = convert_number(TypeKind::boolean, bytes_of(value), kind, number);
  } else if (node.kind == JsonKind::number || node.kind == JsonKind::string) {
    is_read = (kind == TypeKind::float32 && read_float<float>(node, number)) ||
              (kind == TypeKind::float64 && read_float<double>(node, number)) ||
              read_integer(node, kind, number);
  }
  if (is_read) {
    return {};
  }
  if (kind == TypeKind::boolean) {
    return must_be("true or false", node);
  }
  return must_be((is_float(kind) ? "a number that " : "a whole number that ") + std::string{to_string(kind)} +
                     " can hold",
                 node);
}

std::string hex_of(std::string_view bytes) {
  std::string digits;
  for (const char byte : bytes) {
    append_hex(digits, static_cast<unsigned char>(byte), 2);
  }
  return digits;
}

Result<void> read_json_text(const JsonNode& node, std::string& text) {
  if (node.kind == JsonKind::string) {
    text = node.text;
    return {};
  }
  const JsonNode* hex = node.size == 1 ? node.find("hex") : nullptr;
  if (hex == nullptr || hex->kind != JsonKind::string) {
    return must_be("a string", node);
  }
  text.clear();
  for (std::size_t start = 0; start < hex->text.size(); start += 2) {
    const std::optional<std::uint8_t> byte = parsed<std::uint8_t>(hex->text.substr(start, 2), 16);
    if (!byte || hex->text.size() % 2 != 0) {
      return Error{"must have two hexadecimal digits for each byte"};
    }
    text += static_cast<char>(*byte);
  }
  return {};
}

std::string handle_json(Entity entity) {
  return '"' + std::to_string(entity.index()) + 'v' + std::to_string((entity.bits() >> 33U) + 1) + '"';
}

Result<Entity> read_json_handle(const JsonNode& node) {
  if (std::uint32_t index = 0; node.kind == JsonKind::number &&
                               read_integer(node, TypeKind::uint32, reinterpret_cast<std::byte*>(&index))) {
    return first_entity_at(index);
  }
  if (const std::size_t mark = node.text.find('v'); mark != std::string_view::npos) {
    const std::optional<std::uint32_t> index = parsed<std::uint32_t>(node.text.substr(0, mark));
    const std::uint64_t count = parsed<std::uint32_t>(node.text.substr(mark + 1)).value_or(0);
    if (index && count != 0 && count <= std::uint64_t{1} << 31U) {
      return Entity::from_bits((2 * count - 1) << 32U | *index);
    }
  }
  return must_be("an entity, such as 5 or \"5v2\"", node);
}

}  // namespace weft::detail
