name: dmaug_noise
_target_: bench.augment.dmaug.DMAug
noise:
  gaussian: {probability: 0.2, sigma: [3, 15]}
  salt_and_pepper: {probability: 0.1, salt: [0.001, 0.01], pepper: [0.001, 0.01]}
