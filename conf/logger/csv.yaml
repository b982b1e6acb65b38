# @package _global_
logger: csv
