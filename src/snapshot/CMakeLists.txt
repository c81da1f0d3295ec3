weft_add_layer(snapshot)
