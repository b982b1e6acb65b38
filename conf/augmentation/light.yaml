name: light
_target_: bench.augment.light.Light
rotation: 15
shift: 0.1
scale: 0.15
brightness: 0.2
contrast: 0.2
