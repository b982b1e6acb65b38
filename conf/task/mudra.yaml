# @package _global_
defaults:
  - override /data: kokul-mudras
  - override /model: gamnet

task:
  name: mudra
  description: Which of ten single-hand mudras a photo shows.
  kind: image
  stand_in: rendered
