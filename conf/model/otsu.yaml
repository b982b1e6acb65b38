name: otsu
description: Gaussian blur and Otsu's threshold, with nothing learnt. It is the floor for segmenters.
fits: [mask]
uses: [budget]
_target_: bench.methods.segmentation.Threshold
budgets:
  smoke: {image_size: 64, batch_size: 1, images_seen: null, epochs: 1}
  quick: {image_size: 128, batch_size: 1, images_seen: null, epochs: 1}
  paper: {image_size: 128, batch_size: 1, images_seen: null, epochs: 1}
