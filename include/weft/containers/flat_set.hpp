#pragma once

#include <functional>

#include <weft/containers/detail/flat_table.hpp>

namespace weft {
namespace detail {

template <class K>
struct FlatSetPolicy {
  using Key = K;
  using Value = K;
  using Exposed = const K;
  using Loose = K;

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the table passes no temporary
  static const K& key(const K& element) noexcept { return element; }
  static K&& moved(K& value) noexcept { return std::move(value); }
  static constexpr bool moves_safely() noexcept { return std::is_nothrow_move_constructible_v<K>; }
};

}  // namespace detail

/// A std::unordered_set whose elements lie in one array. FlatMap's contract holds for it too (flat_map.hpp).
template <class Key, class Hash = std::hash<Key>, class Equal = std::equal_to<Key>>
class FlatSet : public detail::FlatTable<detail::FlatSetPolicy<Key>, Hash, Equal> {
  using Table = detail::FlatTable<detail::FlatSetPolicy<Key>, Hash, Equal>;

 public:
  using typename Table::iterator;

  using Table::Table;

  FlatSet& operator=(std::initializer_list<Key> keys) {
    this->clear();
    this->insert(keys);
    return *this;
  }

  using Table::insert;

  /// For a transparent set: makes a Key only if there is none like it.
  template <class K>
    requires(Table::template is_foreign_key<K> && std::is_constructible_v<Key, K>)
  std::pair<iterator, bool> insert(K&& key) {
    return this->find_or_add(key, std::forward<K>(key));
  }

  friend void swap(FlatSet& a, FlatSet& b) noexcept(noexcept(a.swap(b))) { a.swap(b); }
};

/// Erases the elements that `predicate` accepts, and returns how many went.
template <class Key, class Hash, class Equal, class Predicate>
std::size_t erase_if(FlatSet<Key, Hash, Equal>& set, Predicate predicate) {
  return detail::erase_from_table(set, predicate);
}

}  // namespace weft
