name: strict
_target_: bench.data.protocols.Strict
