find_package(glm QUIET)
if(NOT glm_FOUND)
  weft_leave_out(scene "GLM was not found (Debian: libglm-dev)")
endif()

weft_add_layer(scene)
target_link_libraries(weft_scene INTERFACE glm::glm)
