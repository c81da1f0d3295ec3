weft_add_layer(containers)
