// Linked into programs that use Vulkan under AddressSanitizer, so that only their own leaks are reported.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's names
extern "C" {

/// Destroying an instance unloads the driver, and what that allocated once would then have no owner.
int dlclose(void* /*library*/) { return 0; }

/// The validation layer's records of submissions own each other.
const char* __lsan_default_suppressions() { return "leak:libVkLayer_khronos_validation.so"; }
const char* __lsan_default_options() { return "print_suppressions=0"; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
