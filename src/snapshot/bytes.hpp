// Streams of little-endian values.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <weft/base/function_ref.hpp>
#include <weft/base/result.hpp>

namespace weft::detail {

static_assert(std::endian::native == std::endian::little, "numbers are saved as they lie in memory");

template <class T>
T read_unaligned(const std::byte* bytes) noexcept {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// Gathers small writes, and passes them on in runs.
class ByteWriter {
 public:
  using Sink = FunctionRef<void(std::span<const std::byte>)>;

  /// `sink` outlives it.
  explicit ByteWriter(Sink sink) noexcept : sink_{sink} {}

  void put_bytes(const void* bytes, std::size_t size) {
    if (size > large || size > buffer_.size() - used_) {
      flush();
    }
    if (size > large) {
      sink_({static_cast<const std::byte*>(bytes), size});
    } else if (size != 0) {
      std::memcpy(buffer_.data() + used_, bytes, size);
      used_ += size;
    }
  }

  template <class T>
    requires std::has_unique_object_representations_v<T>
  void put(const T& value) {
    put_bytes(&value, sizeof(T));
  }

  void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }

  void put_text(std::string_view text) {
    put_count(text.size());
    put_bytes(text.data(), text.size());
  }

  template <class T>
  void put_list(const std::vector<T>& values) {
    static_assert(std::has_unique_object_representations_v<T>);
    put_count(values.size());
    put_bytes(values.data(), values.size() * sizeof(T));
  }

  void flush() {
    sink_({buffer_.data(), used_});
    used_ = 0;
  }

 private:
  static constexpr std::size_t large = 1024;

  Sink sink_;
  std::size_t used_ = 0;
  std::array<std::byte, 8 * large> buffer_;
};

/// Reading past the end gives zeros and empty lists, and is remembered. So a caller may read a whole record
/// before it asks whether that was there.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) noexcept : rest_{bytes} {}

  bool overran() const noexcept { return overran_; }
  std::size_t left() const noexcept { return rest_.size(); }

  static Error overrun() { return {"it claims more than it holds"}; }

  /// Whether so many things of at least that size are left. If not, it has overrun.
  bool holds(std::uint64_t count, std::uint64_t bytes_each) noexcept {
    if (bytes_each != 0 && count > rest_.size() / bytes_each) [[unlikely]] {
      give_up();
    }
    return !overran_;
  }

  std::span<const std::byte> take(std::size_t size) noexcept {
    if (size > rest_.size()) [[unlikely]] {
      give_up();
      return {};
    }
    const std::span<const std::byte> taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
  T get() noexcept {
    const std::span<const std::byte> bytes = take(sizeof(T));
    return bytes.empty() ? T{} : read_unaligned<T>(bytes.data());
  }

  /// The number of the things that follow, each of at least that size.
  std::uint32_t get_count(std::uint64_t bytes_each) noexcept {
    const auto count = get<std::uint32_t>();
    return holds(count, bytes_each) ? count : 0;
  }

  std::string_view get_text() noexcept {
    const std::span<const std::byte> bytes = take(get<std::uint32_t>());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  template <class T>
  std::vector<T> get_list() {
    std::vector<T> values(get_count(sizeof(T)));
    for (T& value : values) {
      value = get<T>();
    }
    return values;
  }

 private:
  void give_up() noexcept {
    overran_ = true;
    rest_ = {};
  }

  std::span<const std::byte> rest_;
  bool overran_ = false;
};

}  // namespace weft::detail
