name: centroid
fits: [clip, joints]
_target_: other_kinds.Centroid
