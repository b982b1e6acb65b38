name: dmaug_blur
_target_: bench.augment.dmaug.DMAug
blur:  # sigma and radius are fractions of the side
  gaussian: {probability: 0.1, sigma: [0.004, 0.012]}
  median: {probability: 0.1, radius: [0.006, 0.011]}
  bilateral: {probability: 0.1, radius: [0.006, 0.011], colour_sigma: [30, 90]}
