# @package _global_
defaults:
  - /model/palm_position@task.shortcut
  - override /data: guinevere
  - override /model: centroid_fc1

task:
  name: identity
  description: Who made a gesture, from a hand sensor's recording or from a video.
  kind: joints
  stand_in: rendered
  biometric: true
