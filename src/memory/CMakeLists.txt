weft_add_layer(memory block_list.cpp bump.cpp cpu_pages.cpp page_pool.cpp page_resource.cpp page_table.cpp)
set_target_properties(weft_memory PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
