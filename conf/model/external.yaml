name: external
description: Your own code's predictions for a run's split, as model.predictions=FILE.
fits: [image, mask, clip, joints]
_target_: bench.methods.elsewhere.External
predictions: ???
split: null
reads: ["${model.predictions}"]
