name: centred
fits: [joints]
_target_: bench.data.preprocess.Centred
