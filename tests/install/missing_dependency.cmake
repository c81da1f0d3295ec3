# A layer whose dependency is missing is left out with a message, and so is whatever uses it.

cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

list(APPEND configure -S ${SOURCE} -B ${SCRATCH})

expect(SUCCESS SAYING "leaving out gltf: TinyGLTF was not found (Debian: libtinygltf-dev)"
  COMMAND ${configure} -DCMAKE_DISABLE_FIND_PACKAGE_TinyGLTF=ON)
expect(SUCCESS SAYING "leaving out scene:" "libglm-dev" "leaving out gltf: it uses scene"
  COMMAND ${configure} -DCMAKE_DISABLE_FIND_PACKAGE_glm=ON)
expect(SUCCESS SAYING weft_jobs COMMAND ${CMAKE_COMMAND} --build ${SCRATCH} --target help)
expect(FAILURE SAYING "cannot build scene:" COMMAND ${configure} -DWEFT_REQUIRE_ALL=ON)
