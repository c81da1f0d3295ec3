// How the loader words its errors and passes them up.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include <weft/base/result.hpp>

/// Returns the error of a Result from the calling function, if it has one.
#define WEFT_TRY(result)                      \
  if (const auto& tried = (result); !tried) { \
    return tried.error();                     \
  }                                           \
  static_assert(true)

namespace weft::gltf::detail {

inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, std::integral auto part) { text += std::to_string(part); }

/// An error whose message is the strings and integers given, joined.
template <class... Parts>
WEFT_COLD Error error(const Parts&... parts) {
  Error joined;
  (append(joined.message, parts), ...);
  return joined;
}

/// `cause`, said of an entry of one of the file's lists: "meshes[3]: ...".
inline Error error_in(std::string_view list, std::size_t index, const Error& cause) {
  return error(list, "[", index, "]: ", cause.message);
}

/// The start of text from the file, which may be megabytes long.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 200;
  return text.size() <= longest ? std::string{text} : std::string{text.substr(0, longest)} + "...";
}

}  // namespace weft::gltf::detail
