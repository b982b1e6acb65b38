name: guinevere
description: 368 Leap Motion recordings of 17 gestures by four people.
credit: Sluÿters, UCLouvain, github.com/sluyters/QuantumLeap; no licence stated.
fits: [joints]
_target_: bench.data.sets.guinevere.Guinevere
download:
  folder: guinevere
  url: https://raw.githubusercontent.com/sluyters/QuantumLeap/1b6bf15cb093758e4217a9f0a773730683c8e8d4/backend/src/datasets/dynamic
  digest: 941596f38e9ac2c38118f1ef10efaff45400ae8edaf7124534cceffd21f3a1ca
  pattern: "*-0[1-4].json"
  paths: [guinevere_unified]
  files:
    - guinevere_unified/C_swipe_down/{01,02,03,04}/C_swipe_down-0{1,2,3,4}.json
    - guinevere_unified/C_swipe_up/{01,02,03,04}/C_swipe_up-0{1,2,3,4}.json
    - guinevere_unified/open_hand_down/{01,02,03,04}/open_hand_down-0{1,2,3,4}.json
    - guinevere_unified/open_hand_left/{01,02,03,04}/open_hand_left-0{1,2,3,4}.json
    - guinevere_unified/open_hand_right/{01,02,03,04}/open_hand_right-0{1,2,3,4}.json
    - guinevere_unified/open_hand_up/{01,02,03,04}/open_hand_up-0{1,2,3,4}.json
    - guinevere_unified/pinch_in/{01,02,03,04}/pinch_in-0{1,2,3,4}.json
    - guinevere_unified/pinch_out/{01,02,03,04}/pinch_out-0{1,2,3,4}.json
    - guinevere_unified/swipe_down/{01,02,03,04}/swipe_down{-index,-palm}-0{1,2,3,4}.json
    - guinevere_unified/swipe_left/{01,02,03,04}/swipe_left{-index,-palm}-0{1,2,3,4}.json
    - guinevere_unified/swipe_right/01/swipe_right{-index,-palm,-reverse}-0{1,2,3,4}.json
    - guinevere_unified/swipe_right/{02,03,04}/swipe_right{-index,-palm_left,-palm_right}-0{1,2,3,4}.json
    - guinevere_unified/swipe_up/{01,02,03,04}/swipe_up{-index,-palm_down,-palm_up}-0{1,2,3,4}.json
    - guinevere_unified/tap/{01,02,03,04}/tap-0{1,2,3,4}.json
    - guinevere_unified/thumbs_down/{01,02,03,04}/thumbs_down-0{1,2,3,4}.json
    - guinevere_unified/thumbs_up/{01,02,03,04}/thumbs_up-0{1,2,3,4}.json
    - guinevere_unified/turn_clockwise/{01,02,03,04}/turn_clockwise-0{1,2,3,4}.json
    - guinevere_unified/turn_counter_clockwise/{01,02,03,04}/turn_counter_clockwise-0{1,2,3,4}.json
