# @package _global_
search: none
