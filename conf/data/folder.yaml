name: folder
description: Your own photos, videos or joint CSVs, a folder a class, as data.path=….
fits: [image, clip, joints]
_target_: bench.data.folder.Folder
path: ???
video: {rate: 30, most_frames: 150}
joints: {time_unit: s, length_unit: mm}
