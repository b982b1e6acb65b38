defaults:
  - cnn
  - _self_

name: sprint
description: Ours, for a first answer in seconds. The plain CNN on small pictures.
keep: last
budgets:
  quick: {image_size: 48, images_seen: 20000}
