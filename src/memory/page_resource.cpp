#include <weft/memory/page_resource.hpp>

#include <new>
#include <optional>
#include <stdexcept>

namespace weft {
namespace {

[[noreturn]] WEFT_COLD void refuse(const Error& error) {
#if WEFT_EXCEPTIONS
  class OutOfPages final : public std::bad_alloc {
   public:
    // NOLINTNEXTLINE(bugprone-throw-keyword-missing): the member is only a string
    explicit OutOfPages(const Error& cause) : message_{cause.message} {}
    const char* what() const noexcept override { return message_.what(); }

   private:
    std::runtime_error message_;  // a string that can be copied without throwing
  };
  throw OutOfPages{error};
#else
  detail::fail(error.message.c_str());
#endif
}

/// Out of line, so that the usual case needs no stack frame.
WEFT_COLD void* allocate_from_pool(detail::Bump& bump, std::size_t size, std::size_t alignment) {
  const Result<detail::Slice> slice = bump.take_from_pool(size, alignment);
  if (!slice) {
    refuse(slice.error());
  }
  return slice->mapped + slice->begin;
}

}  // namespace

void* PageResource::do_allocate(std::size_t size, std::size_t alignment) {
  size += size == 0 ? 1 : 0;  // containers count on distinct addresses, even for no bytes
  const std::optional<std::size_t> offset = bump_.try_take(size, alignment);
  return offset ? bump_.slice().mapped + *offset : allocate_from_pool(bump_, size, alignment);
}

}  // namespace weft
