name: rendered
description: Synthetic pictures of a 3D hand that shows the ten mudras.
fits: [image, mask]
tasks: [mudra]
_target_: bench.data.rendered.Rendered
performers: 115
takes: 1
seed: 0
