name: mean_mask
fits: [mask]
_target_: other_kinds.MeanMask
