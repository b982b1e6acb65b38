name: hgr1
description: 899 photos of 12 subjects' hands, with skin masks.
credit: Kawulok et al. 2014, doi:10.1186/1687-6180-2014-170, as copied at github.com/Tenant/HGR; for research only.
fits: [mask]
_target_: bench.data.sets.hgr1.Hgr1
download:
  folder: hgr1
  url: https://github.com/Tenant/HGR/archive/ee3cc5acde4c8aa5a7391c3a4443d0119a183a6f.tar.gz
  digest: d9b5b3c68ffe5b517de6918fde87675af79cd0a67d8a46b81ce2fda0dddc2ba5
  pattern: "*.[jb][pm][gp]"  # jpg and bmp
  paths: [SPM_Data_Set]
