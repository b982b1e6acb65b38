# The augmentation of the dance-forms paper (Jain et al. 2021).
name: flip_rotate
_target_: bench.augment.dmaug.DMAug
geometry:
  horizontal_flip: 0.5
  vertical_flip: 0
  rotation: 10
  scale: 0
  shift: 0
