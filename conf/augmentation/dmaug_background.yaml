name: dmaug_background
_target_: bench.augment.dmaug.DMAug
background:
  blend: {probability: 0.1, alpha: [0.6, 1]}
  composite: {probability: 0.1, alpha: [0.8, 1]}
  synthesis: {probability: 0.1, text_lines: 2, text_height: [0.1, 0.2]}
