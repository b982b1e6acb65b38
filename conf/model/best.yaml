# It stands for best/<task>.yaml, or else for best/<the task's kind>.yaml.
name: best
description: Our strongest entry for the chosen task.
fits: [image, mask, clip, joints]
tasks: [mudra, dance_form, sign_digits, hand_segmentation, mudra_video, identity]
