# For a model that was fitted on other data.
name: test_only
_target_: bench.data.protocols.TestOnly
