weft_add_layer(vulkan)
