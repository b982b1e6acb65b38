#!/usr/bin/env bash
# Every run behind the leaderboard: reports/sweeps.sh [PART...]. Finished runs are reused, so it can be stopped.
set -uo pipefail
status=0
# A job gets one core, as small networks make poor use of two.
SIDE_BY_SIDE=(hydra/launcher=joblib "hydra.launcher.n_jobs=${JOBS:-2}")
alone() { "${PYTHON:-python}" -m bench -m "$@" "output_dir=${OUT:-outputs/results}" || status=1; }
sweep() { alone "$@" "${SIDE_BY_SIDE[@]}"; }

SEEDS=seed=0,1,2  # first on a line, so that jobs side by side do not wait for the same features
BOTH=protocol=paper,strict

mudra() {
  sweep $SEEDS $BOTH 'experiment=glob(gamnet-*)'
  sweep $SEEDS task=mudra model=gamnet,cnn augmentation=none,light,dmaug optimizer=adam,sgd robustness=true
  sweep $SEEDS task=mudra model=resnet18,gamnet_literal
  sweep $SEEDS task=mudra model=gamnet model.network.gam.without=1,2,3,4,5
}

dance_form() {
  sweep $SEEDS $BOTH 'experiment=glob(dance-*)'
  sweep $SEEDS task=dance_form model=dinov2_probe
  sweep $SEEDS task=dance_form model=dance_resnet50 augmentation=none
}

sign_digits() {
  sweep $SEEDS $BOTH 'experiment=glob(lso-digits-*)'
  sweep $SEEDS task=sign_digits model=lso_dcnn search=random
}
for part in "$@"; do "$part"; done
