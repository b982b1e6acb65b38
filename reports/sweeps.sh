#!/usr/bin/env bash
# Every run behind the leaderboard: reports/sweeps.sh [PART...]. Finished runs are reused, so it can be stopped.
set -uo pipefail
status=0
alone() { "${PYTHON:-python}" -m bench -m "$@" "output_dir=${OUT:-outputs/results}" || status=1; }
# Small networks make poor use of a second core, so jobs run side by side.
sweep() { alone "$@" hydra/launcher=joblib "hydra.launcher.n_jobs=${JOBS:-2}"; }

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
  sweep $SEEDS task=sign_digits model=lso_dcnn,lso_softmax search=none augmentation=light,none
}

sign_gestures() {
  sweep $SEEDS $BOTH 'experiment=glob(lso-gestures-*)'
  sweep $SEEDS task=sign_gestures model=lso_dcnn search=random
  sweep $BOTH task=sign_gestures model=corners
}

hand_segmentation() {
  alone task=hand_segmentation model=effunet_b0,otsu
  # Their pretrained weights were not to be had. With them, leave the override out.
  sweep $SEEDS $BOTH experiment=natya-effunet-b5 model.network.pretrained=false
  sweep $BOTH experiment=natya-effunet-b7 model.network.pretrained=false  # one seed, as a run takes 11 minutes
}

mudra_video() {
  sweep $SEEDS $BOTH experiment=natya-cnn-lstm
  sweep $SEEDS task=mudra_video model=cnn_lstm,frame_vote,cnn_lstm_masks,cnn_lstm_frames
}

identity() {
  sweep $SEEDS $BOTH 'experiment=glob(identity-*)'
}

# What gives a person away, and how far that carries. Only vgg16_frames draws anything at random.
identity_controls() {
  sweep 'experiment=glob(identity-*)' preprocess=centred
  sweep 'experiment=glob(identity-*)' protocol=shuffled_labels
  sweep task=identity model=hand_profile,nearest_joints,palm_position $BOTH,shuffled_labels
  sweep task=identity model=hand_profile,geometric_knn,nearest_joints,palm_position,centroid_fc1,dtw_fc1 \
    protocol=unseen_action,unseen_person
  sweep task=identity model=hand_profile,nearest_joints $BOTH,unseen_action preprocess=centred
  sweep task=identity model=geometric_knn protocol=strict,unseen_action preprocess=centred
  sweep task=identity model=vgg16_frames,hand_profile,dtw_fc1 protocol.enrolled=16,8,2
}

best() {
  alone task=identity,dance_form,sign_digits,mudra_video,mudra,hand_segmentation model=best
}

# Each paper's own method, where two cores can do it in an hour.
paper_budget() {
  sweep $BOTH experiment=dance-resnet50 budget=paper
  alone protocol=strict experiment=gamnet-gamnet budget=paper  # protocol=paper has 30 times the pictures
  alone $BOTH 'experiment=glob(identity-*,exclude=[*vgg16,*knn])' budget=paper
}

PARTS=(sign_digits dance_form identity identity_controls mudra hand_segmentation mudra_video sign_gestures paper_budget best)
for part in "${@:-${PARTS[@]}}"; do
  [[ " ${PARTS[*]} " == *" $part "* ]] || { echo "There is no part '$part'. These are: ${PARTS[*]}" >&2; exit 1; }
  "$part"
done
exit $status
