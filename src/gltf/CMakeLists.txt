weft_find_or_leave_out(gltf TinyGLTF libtinygltf-dev)
weft_find_or_leave_out(gltf nlohmann_json nlohmann-json3-dev)
weft_find_or_leave_out(gltf Stb libstb-dev)
weft_find_or_leave_out(gltf uriparser liburiparser-dev)

weft_add_layer(gltf
  accessors.cpp animations.cpp asset.cpp cameras.cpp container.cpp document.cpp images.cpp json.cpp load.cpp
  materials.cpp meshes.cpp nodes.cpp resources.cpp schema.cpp skins.cpp uri.cpp)
target_link_libraries(weft_gltf PRIVATE
  TinyGLTF::TinyGLTF Stb::Stb uriparser::uriparser $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Most of the time that these files take goes on the same headers, so they always compile as one.
set_target_properties(weft_gltf PROPERTIES UNITY_BUILD ON)
# This one stays apart, and gives editors and clang-tidy the folder's flags.
set_source_files_properties(uri.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
