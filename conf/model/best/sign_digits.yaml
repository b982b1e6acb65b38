defaults:
  - /model/best/image@_here_
  - _self_

budgets:
  quick: {image_size: 112, images_seen: 9000}  # the photos are 100 px
