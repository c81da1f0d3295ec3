// FlatMap against Abseil's Swiss table, each with its default hasher, on random 64-bit keys and values.
#include <numeric>
#include <random>

#if WEFT_BENCH_ABSL
// Debian turns on Abseil's checks of every iterator, which FlatMap does not make in release.
#include <absl/base/options.h>
#undef ABSL_OPTION_HARDENED
#define ABSL_OPTION_HARDENED 0  // NOLINT(readability-identifier-naming,modernize-macro-to-enum)
#include <absl/container/flat_hash_map.h>
#endif

#include <weft/containers/flat_map.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using Key = std::uint64_t;

/// Enough that no branch predictor learns the order, whatever the map's size.
constexpr std::size_t operations = 1'000'000;

/// Distinct numbers give distinct keys: every step can be undone.
Key key_number(std::uint64_t number) {
  number = (number ^ number >> 30U) * 0xbf58'476d'1ce4'e5b9U;
  number = (number ^ number >> 27U) * 0x94d0'49bb'1331'11ebU;
  return number ^ number >> 31U;
}

std::vector<Key> keys_from(std::uint64_t first, std::size_t count) {
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    key = key_number(first++);
  }
  return keys;
}

template <class Map>
Map map_of(const std::vector<Key>& keys, std::size_t reserved = 0) {
  Map map;
  map.reserve(reserved);
  for (const Key key : keys) {
    map.try_emplace(key, key);
  }
  return map;
}

template <class Map>
double time_finds(const Map& map, const std::vector<Key>& wanted, Key expected_sum) {
  const auto find_all = [&] {
    Key sum = 0;
    for (const Key key : wanted) {
      if (const auto found = map.find(key); found != map.end()) {
        sum += found->second;
      }
    }
    verify(sum == expected_sum, "the keys that are present are found, and no others");
  };
  return median_time(3, find_all) / operations;
}

struct Hits {
  template <class Map>
  static double time(std::size_t size) {
    std::mt19937_64 random;
    std::vector<Key> wanted(operations);
    for (Key& key : wanted) {
      key = key_number(random() % size);
    }
    return time_finds(map_of<Map>(keys_from(0, size)), wanted, std::reduce(wanted.begin(), wanted.end()));
  }
};

struct Misses {
  template <class Map>
  static double time(std::size_t size) {
    return time_finds(map_of<Map>(keys_from(0, size)), keys_from(size, operations), 0);
  }
};

enum class Start : std::uint8_t { empty, reserved };

/// Includes making and destroying the map.
template <Start From>
struct Inserts {
  template <class Map>
  static double time(std::size_t size) {
    std::vector<std::vector<Key>> batches;
    for (std::size_t first = 0; first < operations; first += size) {
      batches.push_back(keys_from(first, size));
    }
    const auto fill_all = [&] {
      for (const std::vector<Key>& keys : batches) {
        const Map map = map_of<Map>(keys, From == Start::reserved ? size : 0);
        verify(map.size() == size && map.at(keys[size / 2]) == keys[size / 2], "every key is inserted");
      }
    };
    return median_time(3, fill_all) / operations;
  }
};

/// One step erases the oldest key and inserts a new one. The steps are timed as a whole, after as many again,
/// so that the passes which clear tombstones are counted.
struct Churn {
  template <class Map>
  static double time(std::size_t size) {
    constexpr std::size_t steps = 2 * operations;
    const std::vector<Key> keys = keys_from(0, size + 2 * steps);
    Map map = map_of<Map>(keys_from(0, size));
    std::size_t oldest = 0;
    const auto run_steps = [&] {
      std::size_t erased = 0;
      for (std::size_t step = oldest; step < oldest + steps; ++step) {
        erased += map.erase(keys[step]);
        map.try_emplace(keys[step + size], step);
      }
      oldest += steps;
      verify(erased == steps && map.size() == size, "churn keeps the newest keys");
    };
    return median_time(1, run_steps) / steps;
  }
};

template <class Work>
Row row(const std::string& work, std::size_t size) {
  std::vector<Sample> abseil;
#if WEFT_BENCH_ABSL
  abseil.emplace_back([size] { return Work::template time<absl::flat_hash_map<Key, Key>>(size); });
#endif
  return {work,
          "ns",
          [size] { return Work::template time<weft::FlatMap<Key, Key>>(size); },
          "absl::flat_hash_map",
          abseil,
          Goal::times_as_fast,
          1};
}

std::vector<Row> container_rows() {
  std::vector<Row> all;
  const auto add_rows = [&](std::size_t size, const std::string& keys) {
    all.push_back(row<Hits>("FlatMap find, hits, " + keys, size));
    all.push_back(row<Misses>("FlatMap find, misses, " + keys, size));
    all.push_back(row<Inserts<Start::empty>>("FlatMap insert, growing to " + keys, size));
    all.push_back(row<Inserts<Start::reserved>>("FlatMap insert, reserved for " + keys, size));
    all.push_back(row<Churn>("FlatMap erase and insert, " + keys, size));
  };
  add_rows(10'000, "10,000 keys");
  add_rows(1'000'000, "1M keys");
  return all;
}

const Group container_group{"containers", container_rows};

}  // namespace
}  // namespace bench
