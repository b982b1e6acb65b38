name: people
fits: [clip, joints]
_target_: other_kinds.People
