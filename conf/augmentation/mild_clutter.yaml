# For a segmenter that is to work on photos like its own.
defaults:
  - clutter
  - _self_

name: mild_clutter
rotation: 30
shift: 0.1
shrink: [0.8, 1]
background: 0.15
no_hand: 0
dye: 0.1
blur:
  gaussian: {probability: 0.1}
