// Putting the types of a whole image into the TypeContext, and taking them out.
#pragma once

#include <weft/base/result.hpp>
#include <weft/ecs/detail/enrolment.hpp>

namespace weft::detail {

/// Registers the types of `host` that `image` has too. Otherwise one that the host had not used
/// yet would pass for the module's own, and be free to change.
Result<void> register_shared_types(const ImageTypes& host, const ImageTypes& image);

/// Either may be null. It fails, leaving `old` in place, if `next` disagrees with another image about a type.
Result<void> replace_types(const ImageTypes* old, const ImageTypes* next);

}  // namespace weft::detail
