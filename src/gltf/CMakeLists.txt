weft_find_or_leave_out(gltf TinyGLTF libtinygltf-dev)
weft_find_or_leave_out(gltf nlohmann_json nlohmann-json3-dev)
weft_find_or_leave_out(gltf Stb libstb-dev)
weft_find_or_leave_out(gltf uriparser liburiparser-dev)

weft_add_layer(gltf
  accessors.cpp animations.cpp asset.cpp cameras.cpp container.cpp document.cpp images.cpp json.cpp load.cpp
  materials.cpp meshes.cpp nodes.cpp resources.cpp schema.cpp skins.cpp uri.cpp)
target_link_libraries(weft_gltf PRIVATE
  TinyGLTF::TinyGLTF Stb::Stb uriparser::uriparser $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(weft_gltf PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
