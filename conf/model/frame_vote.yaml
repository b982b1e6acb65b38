defaults:
  - cnn_lstm
  - _self_

name: frame_vote
description: The same inputs and network, a frame at a time. The frames vote.
_target_: bench.methods.clips.ClipVote
budgets:  # images_seen counts frames, and an epoch is one frame of each clip
  quick: {batch_size: 64, images_seen: 128000, epochs: 400}
  paper: {batch_size: 64, epochs: 1600}
