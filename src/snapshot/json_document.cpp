#include "snapshot/json_document.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <nlohmann/json.hpp>

namespace weft::detail {
namespace {

using Json = nlohmann::json;

/// Keeps a message short, and cuts between characters.
std::string shortened(std::string_view text, std::size_t most = 80) {
  if (text.size() <= most) {
    return std::string{text};
  }
  while (most != 0 && (static_cast<unsigned char>(text[most]) & 0xc0U) == 0x80U) {
    --most;
  }
  return std::string{text.substr(0, most)} + "...";
}

/// Lets us see how far the parser has read, which it tells only on failure.
struct WatchedIterator {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char& operator*() const noexcept { return *next; }
  bool operator==(const WatchedIterator& other) const noexcept { return next == other.next; }

  WatchedIterator& operator++() noexcept {
    ++next;
    ++*read;
    return *this;
  }

  const char* next;
  std::size_t* read;
};

}  // namespace

/// Listens to the parser, which does not recurse.
class JsonDocument::Builder {
 public:
  Builder(JsonDocument& document, MemoryBudget& budget) noexcept : document_{document}, budget_{budget} {}

  Result<void> build() {
    const char* const start = document_.source_.data();
    Json::sax_parse(WatchedIterator{start, &read_}, WatchedIterator{start + document_.source_.size(), &read_},
                    this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return result_;
  }

  bool null() { return add(JsonKind::null); }
  bool boolean(bool value) { return add(JsonKind::boolean, value ? "true" : "false"); }
  bool number_unsigned(std::uint64_t value) { return add(JsonKind::number, keep(std::to_string(value))); }
  bool string(const std::string& text) { return add(JsonKind::string, keep(text)); }
  static bool binary(const Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonKind::array); }
  bool end_object() { return check_keys(close()); }

  /// Only what starts with a minus comes here.
  bool number_integer(std::int64_t value) {
    return add(JsonKind::number, value == 0 ? "-0" : keep(std::to_string(value)));
  }

  /// The text has the decimal point of the C locale that is in force.
  bool number_float(double /*value*/, std::string text) {
    if (const std::size_t point = text.find_first_not_of("0123456789+-eE"); point != std::string::npos) {
      text[point] = '.';
    }
    return add(JsonKind::number, keep(text));
  }

  bool key(const std::string& name) {
    key_ = keep(name);
    return true;
  }

  bool end_array() {
    close();
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& exception) {
    // "[json.exception.parse_error.101] parse error at line 1, column 2: syntax error while parsing..."
    std::string_view what = exception.what();
    what.remove_prefix(what.find(' ') + 1);
    if (what.starts_with("parse error")) {
      what.remove_prefix(what.find(": ") + 2);
    }
    // Python writes them bare.
    const std::string_view rest = document_.source_.substr(last_read());
    const bool is_bare = rest.starts_with("NaN") || rest.starts_with("Infinity");
    return refuse(is_bare ? "NaN and Infinity must be in quotes" : shortened(what, 200));
  }

 private:
  std::size_t last_read() const noexcept { return read_ - std::min<std::size_t>(read_, 1); }

  bool refuse(const std::string& what) {
    const std::size_t position = last_read();
    std::string_view line = document_.source_.substr(0, position);
    line.remove_prefix(line.rfind('\n') + 1);
    const auto column =
        1 + std::ranges::count_if(line, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
    result_ = Error{document_.line_of(position) + ", column " + std::to_string(column) + ": " + what};
    return false;
  }

  /// No text is longer than the part of the source that it comes from.
  std::string_view keep(std::string_view text) {
    std::vector<char>& texts = document_.texts_;
    check(text.size() <= texts.capacity() - texts.size(), "the texts in JSON are no longer than all of it");
    texts.insert(texts.end(), text.begin(), text.end());
    return {texts.data() + texts.size() - text.size(), text.size()};
  }

  bool add(JsonKind kind, std::string_view text = {}) {
    std::vector<JsonNode>& nodes = document_.nodes_;
    if (nodes.size() == nodes.capacity()) {
      const std::size_t more = std::max<std::size_t>(nodes.size(), 16);
      result_ = budget_.spend(more, sizeof(JsonNode));
      if (!result_) {
        return false;
      }
      nodes.reserve(nodes.size() + more);
    }
    if (!open_.empty()) {
      ++nodes[open_.back()].size;
    }
    nodes.push_back({kind, 0, 1, last_read(), std::exchange(key_, {}), text});
    return true;
  }

  bool open(JsonKind kind) {
    if (open_.size() == max_json_depth) {
      return refuse("it nests more than " + std::to_string(max_json_depth) + " deep");
    }
    const bool added = add(kind);
    open_.push_back(document_.nodes_.size() - 1);
    return added;
  }

  const JsonNode& close() {
    JsonNode& node = document_.nodes_[open_.back()];
    node.extent = document_.nodes_.size() - open_.back();
    open_.pop_back();
    return node;
  }

  bool check_keys(const JsonNode& object) {
    keys_.clear();
    for (const JsonNode& member : object) {
      keys_.emplace_back(member.key, member.position);
    }
    std::ranges::sort(keys_);
    const auto first = std::ranges::adjacent_find(keys_, {}, &Key::first);
    if (first != keys_.end()) {
      result_ = Error{document_.line_of(first[1].second) + ": the key \"" + shortened(first->first) +
                      "\" is there already, on " + document_.line_of(first->second)};
    }
    return first == keys_.end();
  }

  using Key = std::pair<std::string_view, std::size_t>;

  JsonDocument& document_;
  MemoryBudget& budget_;
  Result<void> result_;
  std::size_t read_ = 0;
  std::string_view key_;
  std::vector<std::size_t> open_;
  std::vector<Key> keys_;
};

const JsonNode* JsonNode::find(std::string_view name) const noexcept {
  for (const JsonNode& member : *this) {
    if (member.key == name) {
      return &member;
    }
  }
  return nullptr;
}

Result<JsonDocument> JsonDocument::parse(std::string_view text, MemoryBudget& budget) {
  if (text.empty()) {
    return Error{"it is empty"};
  }
  JsonDocument document{text};
  if (const std::size_t zero = text.find('\0');
      zero != std::string_view::npos) {  // the parser would stop there
    return Error{document.line_of(zero) + ": it has a zero byte, so it is not JSON in UTF-8"};
  }
  if (const Result<void> allowed = budget.spend(text.size(), 1); !allowed) {
    return allowed.error();
  }
  document.texts_.reserve(text.size());
  if (const Result<void> built = Builder{document, budget}.build(); !built) {
    return built.error();
  }
  return document;
}

std::string JsonDocument::line_of(std::size_t position) const {
  return "line " + std::to_string(1 + std::ranges::count(source_.substr(0, position), '\n'));
}

Error JsonDocument::fault(const JsonNode& node, const std::string& what) const {
  std::string path;
  for (const JsonNode* outer = &root(); outer != &node;) {
    const JsonNode* inner = outer + 1;
    std::size_t index = 0;
    for (; inner + inner->extent <= &node; inner += inner->extent) {
      ++index;
    }
    if (outer->kind == JsonKind::array) {
      path += '[' + std::to_string(index) + ']';
    } else {
      path.append(outer == &root() ? "" : ".").append(shortened(inner->key));
    }
    outer = inner;
  }
  return {line_of(node.position) + ": " + (&node == &root() ? "the top level" : shortened(path, 400)) + ' ' +
          what};
}

std::string shown(const JsonNode& node) {
  switch (node.kind) {
    case JsonKind::null:
      return "null";
    case JsonKind::string:
      return '"' + shortened(node.text) + '"';
    case JsonKind::array:
      return "an array";
    case JsonKind::object:
      return "an object";
    default:
      return shortened(node.text);
  }
}

std::optional<std::string> json_string(std::string_view text) {
  // Its way of telling is an exception, but these two differ exactly when there is something to handle.
  const Json value(text);
  std::string replaced = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  const bool is_valid = replaced.find("\xef\xbf\xbd") == std::string::npos ||
                        replaced == value.dump(-1, ' ', false, Json::error_handler_t::ignore);
  return is_valid ? std::optional{std::move(replaced)} : std::nullopt;
}

}  // namespace weft::detail
