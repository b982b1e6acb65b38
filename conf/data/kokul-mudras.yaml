name: kokul-mudras
description: 1,150 photos of ten mudras by 115 performers. As clips, they are under simulated camera motion.
credit: Kokul Thanikasalam, 2024, github.com/Kokul1984/Dance, GPL-3.0.
fits: [image, clip]
tasks: [mudra, mudra_video]
_target_: bench.data.sets.kokul.KokulMudras
download:
  folder: kokul-mudras
  url: https://github.com/Kokul1984/Dance/archive/1c607268523f26be158989136e97a7b0f518c8c2.tar.gz
  digest: 21733256c0b2a8c2a018ff5c0309aa3ee2abd9c50b052379c09d5d30103fae43
  pattern: "*.jpg"
  paths:
    - Testing/4-Kartharimukha
    - Testing/10-Shikara
    - Testing/11-Kapitta
    - Testing/15-Suchi
    - Testing/16-Chandrakala
    - Testing/22-Alapadma
    - Testing/23-Chathura
    - Testing/25-Hamsassya
    - Testing/26-Hamsapaksha
    - Testing/29-Tamrachuda
    - Training/4-Kartharimukha
    - Training/10-Shikara
    - Training/11-Kapitta
    - Training/15-Suchi
    - Training/16-Chandrakala
    - Training/22-Alapadma
    - Training/23-Chathura
    - Training/25-Hamsassya
    - Training/26-Hamsapaksha
    - Training/29-Tamrachuda
