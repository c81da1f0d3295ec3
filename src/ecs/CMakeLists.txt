weft_add_layer(ecs)
