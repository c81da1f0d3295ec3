weft_add_layer(memory)
