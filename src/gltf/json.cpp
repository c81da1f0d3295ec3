#include "gltf/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "gltf/errors.hpp"

namespace weft::gltf::detail {
namespace {

/// Listens to the parser, and stops it at the first limit passed.
class LimitChecker final : public nlohmann::json_sax<Json> {
 public:
  explicit LimitChecker(const Limits& limits) noexcept : limits_{limits} {}

  const Error& failure() const noexcept { return failure_; }

  bool null() override { return count_entry(); }
  bool boolean(bool) override { return count_entry(); }
  bool number_integer(number_integer_t) override { return count_entry(); }
  bool number_unsigned(number_unsigned_t) override { return count_entry(); }
  bool number_float(number_float_t, const string_t&) override { return count_entry(); }
  bool string(string_t&) override { return count_entry(); }
  bool binary(binary_t&) override { return count_entry(); }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (entries_.size() == 1) {
      section_ = excerpt(name);
    }
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& exception) override {
    const std::string_view what = exception.what();  // "[json.exception.parse_error.101] parse error at..."
    return refuse(error("it is neither a .glb nor valid JSON: ", excerpt(what.substr(what.find(' ') + 1))));
  }

 private:
  bool count_entry() {
    // The few members of the top-level object are not a list.
    if (entries_.size() > 1 && ++entries_.back() > limits_.nodes) {
      return refuse(error("a list in \"", section_, "\" is longer than the limit of ", limits_.nodes,
                          " (Limits::nodes)"));
    }
    return true;
  }

  bool open() {
    if (entries_.size() == limits_.json_depth) {
      return refuse(
          error("its JSON nests deeper than the limit of ", limits_.json_depth, " (Limits::json_depth)"));
    }
    const bool fits = count_entry();
    entries_.push_back(0);
    return fits;
  }

  bool close() {
    entries_.pop_back();
    return true;
  }

  bool refuse(Error failure) {
    failure_ = std::move(failure);
    return false;
  }

  const Limits& limits_;
  std::vector<std::size_t> entries_;  // so far, in each array or object that is open
  std::string section_;               // the top-level member being read
  Error failure_;
};

// In what follows an error's message continues the place of the value, and each caller puts its own step in
// front: " is missing" grows to "accessors[2].count is missing". The recursion is as deep as the schema.
Result<void> conform_value(Json& value, const Shape& shape, const Json& root);

Result<void> expect(bool holds, std::string_view what) {
  return holds ? Result<void>{} : error(" must be ", what);
}

bool is_float(const Json& value) {
  return value.is_number() &&
         std::abs(value.get<double>()) < 0x1.ffffffp127;  // from here it rounds to infinity
}

Result<void> conform_integer(Json& value, std::uint64_t largest) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > static_cast<double>(largest) || number != std::floor(number)) {
    return error(" must be a whole number from 0 to ", largest);
  }
  value = static_cast<std::uint64_t>(number);
  return {};
}

Result<void> conform_index(Json& value, std::string_view target, const Json& root) {
  WEFT_TRY(conform_integer(value, std::numeric_limits<int>::max()));
  const auto list = root.find(target);
  const std::size_t count = list != root.end() && list->is_array() ? list->size() : 0;
  if (const auto index = value.get<std::size_t>(); index >= count) {
    return error(" is ", index, ", which is out of range: \"", target, "\" has ", count);
  }
  return {};
}

Result<void> conform_list(Json& value, const Shape& entry, const Json& root) {
  WEFT_TRY(expect(value.is_array(), "an array"));
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (const Result<void> fits = conform_value(value[i], entry, root); !fits) {
      return error("[", i, "]", fits.error().message);
    }
  }
  return {};
}

Result<void> conform_map(Json& value, const Shape& entry, const Json& root) {
  WEFT_TRY(expect(value.is_object(), "an object"));
  for (auto& [name, member] : value.get_ref<Json::object_t&>()) {
    if (const Result<void> fits = conform_value(member, entry, root); !fits) {
      return error(".", excerpt(name), fits.error().message);
    }
  }
  return {};
}

Result<void> conform_object(Json& value, std::span<const Shape> shapes, const Json& root) {
  WEFT_TRY(expect(value.is_object(), "an object"));
  auto& members = value.get_ref<Json::object_t&>();
  std::erase_if(members, [&](const auto& member) {
    return std::ranges::none_of(shapes, [&](const Shape& s) { return s.name == member.first; });
  });
  for (const Shape& shape : shapes) {
    if (const auto member = members.find(shape.name); member != members.end()) {
      if (const Result<void> fits = conform_value(member->second, shape, root); !fits) {
        return error(".", shape.name, fits.error().message);
      }
    } else if (shape.required) {
      return error(".", shape.name, " is missing");
    }
  }
  return {};
}

Result<void> conform_value(Json& value, const Shape& shape, const Json& root) {
  switch (shape.kind) {
    case Shape::Kind::boolean:
      return expect(value.is_boolean(), "true or false");
    case Shape::Kind::text:
      return expect(value.is_string(), "a string");
    case Shape::Kind::number:
      return expect(is_float(value), "a number that is finite as a float");
    case Shape::Kind::numbers:
      if (value.is_array() && value.size() == shape.length &&
          std::ranges::all_of(value.get_ref<Json::array_t&>(), is_float)) {
        return {};
      }
      return error(" must be ", shape.length, " numbers that are finite as floats");
    case Shape::Kind::integer:
      return conform_integer(value, std::numeric_limits<int>::max());
    case Shape::Kind::size:
      return conform_integer(value, std::uint64_t{1} << 53);
    case Shape::Kind::index:
      return conform_index(value, shape.target, root);
    case Shape::Kind::list:
      return conform_list(value, shape.parts()[0], root);
    case Shape::Kind::map:
      return conform_map(value, shape.parts()[0], root);
    case Shape::Kind::object:
      break;
  }
  return conform_object(value, shape.parts(), root);
}

}  // namespace

Result<Json> parse_json(std::string_view text, const Limits& limits) {
  LimitChecker checker{limits};
  if (!Json::sax_parse(text, &checker)) {
    return checker.failure();
  }
  Json root = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!root.is_object()) {
    return error("it is not glTF: its JSON is not an object");
  }
  return root;
}

Result<void> conform(Json& root, const Shape& shape) {
  if (const Result<void> fits = conform_value(root, shape, root); !fits) {
    return Error{fits.error().message.substr(1)};  // with no leading "."
  }
  return {};
}

}  // namespace weft::gltf::detail
