name: adam
lr: ${oc.select:model.adam_lr,1e-3}
weight_decay: 0
momentum: 0.9  # read by optimizers that take one, such as optimizer.name=rmsprop
schedule: cosine
warmup: 0.1
decay: 0
plateau: null
keep: ${oc.select:model.keep,best}
