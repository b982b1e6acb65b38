# @package _global_
preprocess: null
