name: rendered
description: A synthetic 3D hand. It shows the ten mudras in pictures and clips, and ten actions as joints.
fits: [image, mask, clip, joints]
tasks: [mudra, hand_segmentation, mudra_video, identity]
_target_: bench.data.rendered.Rendered
performers: 115
takes: 1
seed: 0
people: 4  # this and the next are for joints
repetitions: 50
