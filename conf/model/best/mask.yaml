defaults:
  - /model/token_unet@_here_
  - /model/best@_here_
  - _self_

fits: [mask]
