name: folder
description: Your own photos, a folder a class, as data.path=….
fits: [image]
_target_: bench.data.folder.Folder
path: ???
