name: sl-gesture-37
description: 55,500 video frames of 37 signs.
credit: Ahmed Khan, on Kaggle, as copied at github.com/sergiomh499/Computer-Vision---Sign-Language-Translator; no licence stated.
fits: [image]
tasks: [sign_gestures]
_target_: bench.data.sets.signs.SignGestures
download:
  folder: sl-gesture-37
  url: https://github.com/sergiomh499/Computer-Vision---Sign-Language-Translator/archive/999b42843c19350bd6cdf23a75ee875b070d2226.tar.gz
  digest: 6e82236a58064383eae05ab453e4c4309331e4b9ae42637b82e19c33214f20d8
  pattern: "*.jpg"
  paths: [Gesture Image Data]
