weft_add_layer(reload)
