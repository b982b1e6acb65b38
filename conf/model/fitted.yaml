defaults:
  - override /protocol@_global_.protocol: test_only

name: fitted
description: The model of a finished run, as model.run=RUN_DIR, scored on other data.
fits: [image, mask, clip, joints]
_target_: bench.methods.elsewhere.Fitted
run: ???
trust_code: false
reads: ["${model.run}/record.json"]
