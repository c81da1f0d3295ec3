weft_add_layer(level)
