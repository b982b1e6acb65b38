# All five families. The paper gives no ranges or probabilities, so those in their files are ours.
defaults:
  - dmaug_geometry
  - dmaug_lighting
  - dmaug_blur
  - dmaug_noise
  - dmaug_background
  - _self_

name: dmaug
