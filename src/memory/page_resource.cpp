#include <weft/memory/page_resource.hpp>

#include <new>
#include <stdexcept>

namespace weft {
namespace {

[[noreturn]] WEFT_COLD void refuse(const Error& error) {
#if WEFT_EXCEPTIONS
  class OutOfPages final : public std::bad_alloc {
   public:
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

}  // namespace

void* PageResource::do_allocate(std::size_t size, std::size_t alignment) {
  // Containers count on distinct addresses, even for no bytes.
  const Result<std::span<std::byte>> bytes = cursor_.allocate(size != 0 ? size : 1, alignment);
  if (!bytes) [[unlikely]] {
    refuse(bytes.error());
  }
  return bytes->data();
}

}  // namespace weft
