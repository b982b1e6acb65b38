defaults: [base/network, _self_]
name: faulty
network: {_target_: faulty.Faulty, fault: none}
budgets: {smoke: {batch_size: 9, images_seen: 180}}
