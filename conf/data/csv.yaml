defaults:
  - folder
  - _self_

name: csv
description: Your own files, listed with their labels in a table, as data.path=….
_target_: bench.data.folder.Table
root: null
