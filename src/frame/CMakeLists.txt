weft_add_layer(frame)
