#include "ecs/enrolment_queue.hpp"

#include <mutex>

#include "base/polite_lock.hpp"
#include "ecs/type_registry.hpp"

namespace weft::detail {
namespace {

// A static initialiser may run before its image has been given the process's table, so these are its own.
constinit PoliteLock queue_lock;
constinit Atomic<const Enrolment*> queued{nullptr};  // written under the lock
thread_local constinit bool loading_image = false;

}  // namespace

Enrolment::Enrolment(const Enrolment*& list, const TypeDescriptor& descriptor, ShapeGetter getter) noexcept
    : type{&descriptor}, next{std::exchange(list, this)}, shape{getter} {
  if (!loading_image) {
    const std::scoped_lock lock{queue_lock};
    next_in_queue = queued.exchange(this);
  }
}

LoadingImage::LoadingImage() noexcept : was_loading_{std::exchange(loading_image, true)} {}
LoadingImage::~LoadingImage() { loading_image = was_loading_; }

void drain_enrolments(TypeContext& context) noexcept {
  if (queued.load(acquire) == nullptr) [[likely]] {  // pairs with the store below
    return;
  }
  const std::scoped_lock lock{queue_lock};
  for (const Enrolment* each = queued.load(); each != nullptr; each = each->next_in_queue) {
    TypeRegistry::of(context).offer(*each->type, each->shape);
  }
  queued.store(nullptr, release);
}

}  // namespace weft::detail
