# @package _global_
task: {name: own, description: A task of any kind., kind: image, stand_in: null}
