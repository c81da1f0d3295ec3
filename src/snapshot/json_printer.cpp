#include "snapshot/json_printer.hpp"

#include <utility>

#include "snapshot/json_document.hpp"

namespace weft::detail {

void JsonPrinter::open(char opener, char closer, Spread spread) {
  if (open_.size() == max_json_depth && result_) {
    result_ = Error{"its JSON would nest more than " + std::to_string(max_json_depth) + " deep"};
  }
  put({&opener, 1});
  open_.push_back(
      {closer, !open_.empty() && open_.back().spread == Spread::one_line ? Spread::one_line : spread});
}

void JsonPrinter::close() {
  const Open closed = open_.back();
  open_.pop_back();
  if (closed.spread == Spread::lines && !closed.is_empty) {
    new_line();
  }
  text_ += closed.closer;
}

JsonPrinter& JsonPrinter::key(std::string_view name) {
  put_string(name);
  text_ += ": ";
  follows_key_ = true;
  return *this;
}

void JsonPrinter::put(std::string_view json) {
  if (!std::exchange(follows_key_, false) && !open_.empty()) {
    const bool is_first = std::exchange(open_.back().is_empty, false);
    text_ += is_first ? "" : ",";
    if (open_.back().spread == Spread::lines) {
      new_line();
    } else if (!is_first) {
      text_ += ' ';
    }
  }
  text_ += json;
}

void JsonPrinter::new_line() { text_.append(1, '\n').append(2 * open_.size(), ' '); }

std::string JsonPrinter::in_quotes(std::string_view text) {
  std::optional<std::string> json = json_string(text);
  if (!json && result_) {
    result_ = Error{"the name " + std::string{text} + " is not UTF-8"};
  }
  return std::move(json).value_or("");
}

Result<std::string> JsonPrinter::finish() && {
  text_ += '\n';
  return result_ ? Result<std::string>{std::move(text_)} : result_.error();
}

}  // namespace weft::detail
