# How Weft's targets are made.

# Gives one of Weft's own targets its language level and warnings. Nothing here reaches a user's targets.
function(weft_set_build_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wnon-virtual-dtor>"
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
    "$<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>")
endfunction()

# Makes weft::LAYER from the sources named after the layer, and links it to the layers that it uses.
function(weft_add_layer layer)
  set(target weft_${layer})
  if(ARGN)
    set(scope PUBLIC)
    add_library(${target} ${ARGN})
    weft_set_build_flags(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON INSTALL_RPATH $ORIGIN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(weft::${layer} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${layer})
  target_include_directories(${target} ${scope}
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  foreach(used IN LISTS weft_${layer}_uses)
    target_link_libraries(${target} ${scope} weft::${used})
  endforeach()
endfunction()

function(weft_report_left_out part reason)
  if(WEFT_REQUIRE_ALL)
    message(FATAL_ERROR "Weft: cannot build ${part}: ${reason}")
  endif()
  message(STATUS "Weft: leaving out ${part}: ${reason}")
endfunction()

# Ends the calling CMakeLists.txt, saying why its part is not built.
macro(weft_leave_out part reason)
  weft_report_left_out("${part}" "${reason}")
  return()
endmacro()

# Finds a package, or ends the calling CMakeLists.txt and names the Debian package that has it.
macro(weft_find_or_leave_out part package debian_package)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    weft_leave_out("${part}" "${package} was not found (Debian: ${debian_package})")
  endif()
endmacro()

# Adds each wanted layer that can be built, lists them in weft_built_layers, and makes weft::weft of them.
function(weft_add_layers)
  set(wanted ${weft_all_layers})
  if(WEFT_LAYERS)
    foreach(layer IN LISTS WEFT_LAYERS)
      if(NOT layer IN_LIST weft_all_layers)
        message(FATAL_ERROR "WEFT_LAYERS names '${layer}', but the layers are: ${weft_all_layers}")
      endif()
    endforeach()
    weft_layer_closure(wanted ${WEFT_LAYERS})
  endif()

  add_library(weft_weft INTERFACE)
  add_library(weft::weft ALIAS weft_weft)
  set_target_properties(weft_weft PROPERTIES EXPORT_NAME weft)

  set(built "")
  foreach(layer IN LISTS weft_all_layers)
    if(NOT layer IN_LIST wanted)
      continue()
    endif()
    set(missing ${weft_${layer}_uses})
    list(REMOVE_ITEM missing ${built})
    if(missing)
      weft_report_left_out(${layer} "it uses ${missing}, which was left out")
      continue()
    endif()
    add_subdirectory(src/${layer})
    if(TARGET weft::${layer})
      list(APPEND built ${layer})
      target_link_libraries(weft_weft INTERFACE weft::${layer})
    endif()
  endforeach()
  set(weft_built_layers ${built} PARENT_SCOPE)
endfunction()
