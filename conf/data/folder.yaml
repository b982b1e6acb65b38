name: folder
description: Your own photos, masks, videos or joint CSVs in a folder, as data.path=….
fits: [image, mask, clip, joints]
_target_: bench.data.folder.Folder
path: ???
group_pattern: null
leave_out: false
least_groups: ${if_matches:${protocol.name},'^(paper|test_only)$',1,3}
hand: auto
video: {rate: 30, most_frames: 150}
joints: {time_unit: s, length_unit: mm}
