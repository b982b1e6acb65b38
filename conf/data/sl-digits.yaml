name: sl-digits
description: 2,062 photos of the ten digits in sign language.
credit: Mavi 2020, arXiv:2011.08927, github.com/ardamavi/Sign-Language-Digits-Dataset, Apache-2.0.
fits: [image]
tasks: [sign_digits]
_target_: bench.data.sets.signs.SignDigits
download:
  folder: sl-digits
  url: https://github.com/ardamavi/Sign-Language-Digits-Dataset/archive/4b09433ef9d5c60602e8805bb54b8aa2428527f8.tar.gz
  digest: b77f8b580e4c5548637d0b217f2acd4cc93ad6b138ec45fec327aeddf4c69036
  pattern: "*.jpg"
  paths: [Dataset]
