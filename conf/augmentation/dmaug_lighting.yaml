name: dmaug_lighting
_target_: bench.augment.dmaug.DMAug
lighting:
  probability: 0.8
  brightness: 0.2
  offset: 15
  contrast: 0.25
  gamma: 1.4
