# @package _global_
defaults:
  - override /data: hackerearth-dance
  - override /model: dance_resnet50

task:
  name: dance_form
  description: Which of eight Indian classical dance forms a picture shows.
  kind: image
  stand_in: null
