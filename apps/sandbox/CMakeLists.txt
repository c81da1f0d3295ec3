foreach(layer IN ITEMS jobs gltf)
  if(NOT TARGET weft::${layer})
    weft_leave_out("the sandbox" "it needs the ${layer} layer")
  endif()
endforeach()

find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  weft_leave_out("the sandbox" "CLI11 was not found (Debian: libcli11-dev)")
endif()
find_package(fmt QUIET)
if(NOT fmt_FOUND)
  weft_leave_out("the sandbox" "fmt was not found (Debian: libfmt-dev)")
endif()
find_package(nlohmann_json QUIET)
if(NOT nlohmann_json_FOUND)
  weft_leave_out("the sandbox" "nlohmann-json was not found (Debian: nlohmann-json3-dev)")
endif()
find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h)
if(NOT WEFT_XXHASH_INCLUDE_DIR)
  weft_leave_out("the sandbox" "xxHash was not found (Debian: libxxhash-dev)")
endif()

add_executable(weft-sandbox
  behaviour.cpp builtin_scene.cpp crowd.cpp loading.cpp main.cpp model.cpp options.cpp pose_dump.cpp
  progress.cpp report.cpp simulation.cpp)
weft_set_build_flags(weft-sandbox)
target_compile_definitions(weft-sandbox PRIVATE WEFT_SANDBOX_VERSION="${PROJECT_VERSION}")
target_include_directories(weft-sandbox SYSTEM PRIVATE ${WEFT_XXHASH_INCLUDE_DIR})
target_link_libraries(weft-sandbox PRIVATE
  weft::gltf weft::jobs CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

install(TARGETS weft-sandbox RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
