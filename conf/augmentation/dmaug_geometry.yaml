name: dmaug_geometry
_target_: bench.augment.dmaug.DMAug
geometry:
  horizontal_flip: 0.5
  vertical_flip: 0.05  # rare, because some mudras differ mostly by direction
  rotation: 15
  scale: 0.15
  shift: 0  # the paper has none
