# weft_add_module(NAME SOURCE...) makes the target NAME: a game module, NAME.so, for a weft::ModuleHost to load.
# The build and the installed package both read this.

function(weft_add_module name)
  if(NOT TARGET weft::reload)
    message(FATAL_ERROR "weft_add_module(${name}) needs weft::reload, which was not built or not found")
  endif()
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE weft::reload)
  # Each build keeps its symbols, and those of its copy of Weft, to itself, whatever the host exports.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  # The linker writes this last, which is how the host knows a complete file.
  target_link_options(${name} PRIVATE LINKER:--build-id)
endfunction()
