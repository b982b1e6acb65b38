# For segmenters: small, dark and dyed hands before busy backgrounds.
defaults:
  - dmaug_lighting
  - dmaug_blur
  - dmaug_noise
  - _self_

name: clutter
_target_: bench.augment.clutter.Clutter
horizontal_flip: 0.5
vertical_flip: 0.1
rotation: 60
shift: 0.25
scale: 0.15
shrink: [0.45, 1]
background: 0.65
no_hand: 0.04
dye: 0.3
skin_gain: [0.65, 1.6]
tint: 0.12
blur:
  gaussian: {probability: 0.35}
