#pragma once

#include <span>

#include <weft/snapshot/save.hpp>

namespace weft::detail {

/// Hands the types of one image over to the next, and brings their values in `worlds` along by field name.
/// Either may be null, for a first load and a final unload, which drops the values of the types that go. Ids
/// stay.
///
/// On success nothing in the TypeContext or those worlds' entities and resources points into `old`, and if
/// there was one, checkpoints are stale and each world has fired World::on_restore(). On failure nothing has
/// changed, and nothing points into `next`.
///
/// `next` has joined the process, and none of its code has run since. No code of `old` is running.
Result<void> change_image(std::span<World* const> worlds, const ImageTypes& host, const ImageTypes* old,
                          const ImageTypes* next, const LoadOptions& options);

}  // namespace weft::detail
