// Small scenes made of squares, and what to ask of a picture of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace weft::test {

/// sRGB.
using Rgb = std::array<int, 3>;

inline constexpr Rgb red{255, 0, 0};
inline constexpr Rgb green{0, 255, 0};
inline constexpr Rgb blue{0, 0, 255};
inline constexpr Rgb yellow{255, 255, 0};

/// The pixels that have one colour.
struct Patch {
  int area = 0;
  // Their mean, from the top left.
  double x = 0;
  double y = 0;
};

struct Photo {
  static Photo read_png(const std::filesystem::path& file);
  void write_png(const std::filesystem::path& file) const;

  Rgb at(int x, int y) const {
    return pixels.at(static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
                     static_cast<std::size_t>(x));
  }
  Rgb middle() const { return at(width / 2, height / 2); }
  Patch find(Rgb colour, int tolerance = 2) const;

  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;
};

/// A glTF file in the making. Its one shape is a square of side 1 about the origin, facing +z, with texture
/// coordinates from (0, 0) at the top left. When skinned, its left half follows joint 0 and its right
/// joint 2.
class Squares {
 public:
  Squares();

  /// Adds a root node with a square. The two texts are the members of a JSON object.
  Squares& add(const std::string& material, const std::string& node = "");
  /// Adds or replaces members of the file's top level.
  Squares& set(const std::string& members);
  /// Adds a node with no square.
  Squares& add_joint(const std::string& node);

  /// Returns the path.
  std::string write(const std::filesystem::path& file) const;

 private:
  nlohmann::json file_;
};

/// The members of a material that is not lit. `rgba` is four linear numbers.
std::string flat(const std::string& rgba);

}  // namespace weft::test
