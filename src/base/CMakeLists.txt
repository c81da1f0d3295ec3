find_package(Threads REQUIRED)

weft_add_layer(base check.cpp cpu_quota_linux.cpp os_linux.cpp os_pages_linux.cpp process.cpp spin_lock.cpp)
target_link_libraries(weft_base PUBLIC Threads::Threads)

if(WEFT_CHECKED STREQUAL "")
  target_compile_definitions(weft_base PUBLIC WEFT_CHECKED=$<CONFIG:Debug>)
else()
  target_compile_definitions(weft_base PUBLIC WEFT_CHECKED=$<BOOL:${WEFT_CHECKED}>)
endif()
