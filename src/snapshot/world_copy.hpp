#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <weft/containers/flat_map.hpp>

#include "ecs/hierarchy.hpp"
#include "ecs/link_table.hpp"
#include "snapshot/decoder.hpp"
#include "snapshot/encoder.hpp"
#include "snapshot/extension.hpp"

namespace weft::detail {

/// The inside of a Checkpoint. It holds bytes and no objects, so it needs no code of the types that it
/// copied, which may belong to a module that is gone.
class WorldCopy {
 public:
  WorldCopy() = default;
  WorldCopy(const WorldCopy&) = delete;
  WorldCopy& operator=(const WorldCopy&) = delete;
  ~WorldCopy() = default;

  /// Always pass the same stand-ins.
  Result<void> take(const World& world, const SkipType& skip, const Extension& extension);

  bool empty() const noexcept { return !is_taken_; }

  /// Fails if it is empty or stale.
  Result<void> check_restorable() const;

  /// Comes after check_restorable(). It fires nothing: announce_restore() does.
  void restore(World& world, const Extension& extension) const noexcept;

 private:
  /// For a type that is not copied as bytes.
  struct Codec {
    const TypeShape* shape;
    Encoder encoder;
    Decoder decoder;
  };

  /// An archetype. Its types and chunks are the next so many of `types_` and `chunks_`.
  struct Table {
    std::uint32_t types;
    std::uint32_t chunks;
    std::uint32_t rows;
  };

  struct Links {
    TypeId kind;
    std::size_t edges;  ///< The next so many of `edges_`.
  };

  bool learn(const TypeInfo& type, const Extension& extension);
  const Codec* codec_of(const TypeInfo& type) const noexcept;
  Result<void> list_contents(const World& world, const SkipType& skip, const Extension& extension);
  void make_room(std::size_t bytes);
  Result<void> copy_values(const World& world);
  void copy_relations(const World& world);

  class Source;
  void restore_entities(Storage& storage, Source& source) const noexcept;
  void restore_resources(World& world, Source& source, const Extension& extension) const noexcept;
  void restore_relations(World& world) const noexcept;

  bool is_taken_ = false;
  std::uint64_t epoch_ = 0;
  SavedLayouts layouts_;
  FlatMap<TypeId, std::unique_ptr<Codec>> codecs_;

  EntityTable entities_;
  std::vector<Table> tables_;
  std::vector<const TypeInfo*> types_;
  std::vector<std::uint32_t> chunks_;
  std::vector<const TypeInfo*> resources_;
  std::vector<TypeId> resources_by_age_;  ///< With those that were skipped.
  bool spares_resources_ = false;    ///< Whether one that is neither here nor reflected may be one to skip.
  MemoryBlock plain_{nullptr, {0}};  ///< What is copied as bytes, chunk by chunk, and then the resources.
  std::vector<std::byte> encoded_;   ///< The rest, in the same order.
  EntityHierarchy hierarchy_;
  std::vector<Links> links_;
  std::vector<LinkTable::Edge> edges_;
};

}  // namespace weft::detail
