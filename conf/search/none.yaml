# @package _global_
search: null
