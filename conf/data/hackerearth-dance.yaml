name: hackerearth-dance
description: 520 pictures of eight dance forms.
credit: HackerEarth's dance-form challenge, as copied at github.com/Mrutyunjay01/Identify-the-dance-form; no licence stated.
fits: [image]
tasks: [dance_form]
_target_: bench.data.sets.hackerearth.HackerEarthDance
download:
  folder: hackerearth-dance
  url: https://github.com/Mrutyunjay01/Identify-the-dance-form/archive/046101037e2b76d5085d7408f692d3939a93e05d.tar.gz
  digest: e988adc279d6685ee8d032a2d8bfa9c6230ac9b56316ab7e998913c4ca9ab1ac
  pattern: "*.jpg"
  paths: [dataset]
