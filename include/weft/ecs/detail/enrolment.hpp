// The list of the types that an image uses, an image being an executable or a shared library. Static
// initialisers make it, so a host can learn all of a module's types before any of its functions has run.
#pragma once

#include <weft/ecs/detail/type_descriptor.hpp>

namespace weft {
struct TypeShape;
}

namespace weft::detail {

using ShapeGetter = const TypeShape& (*)() noexcept;

struct Enrolment {
  Enrolment(const Enrolment*& list, const TypeDescriptor& descriptor) noexcept
      : type{&descriptor}, next{std::exchange(list, this)} {}

  /// For a reflected type, which also joins the queue that type_context() drains.
  Enrolment(const Enrolment*& list, const TypeDescriptor& descriptor, ShapeGetter getter) noexcept;

  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment() = default;

  const TypeDescriptor* type;
  const Enrolment* next;
  ShapeGetter shape = nullptr;
  const Enrolment* next_in_queue = nullptr;
};

WEFT_PER_MODULE inline const Enrolment* image_types = nullptr;

/// Naming it is enough to put `T` on the list.
template <class T>
WEFT_PER_MODULE inline Enrolment use_of{image_types, descriptor_of<T>};

/// In the image itself it is `{&this_module, image_types}`.
struct ImageTypes {
  const char* module;
  const Enrolment* first;
};

/// While it lasts, the libraries that this thread loads queue nothing, even if they share its copy of Weft.
/// The thread may not suspend meanwhile.
class LoadingImage {
 public:
  LoadingImage() noexcept;
  LoadingImage(const LoadingImage&) = delete;
  LoadingImage& operator=(const LoadingImage&) = delete;
  ~LoadingImage();

 private:
  bool was_loading_;
};

}  // namespace weft::detail
