name: localise
_target_: bench.data.preprocess.Localise
