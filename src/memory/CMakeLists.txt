weft_add_layer(memory block_list.cpp bump.cpp cpu_pages.cpp page_pool.cpp page_resource.cpp page_table.cpp)
