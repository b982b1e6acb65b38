name: light
_target_: bench.augment.light.Light
rotation: 10
shift: 0.06
scale: 0.1
brightness: 0.2
contrast: 0.2
