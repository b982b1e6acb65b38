defaults: [otsu, _self_]
name: warm
_target_: skin_colour.Warm
