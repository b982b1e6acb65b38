#!/usr/bin/env bash
# Every run behind the leaderboard: reports/sweeps.sh [PART...]. Finished runs are reused, so it can be stopped.
set -uo pipefail
status=0
sweep() { "${PYTHON:-python}" -m bench -m "$@" "output_dir=${OUT:-outputs/results}" || status=1; }

SEEDS=seed=0,1,2  # a run of over ten minutes has one
BOTH=protocol=paper,strict

mudra() {
  sweep 'experiment=glob(gamnet-*)' $BOTH $SEEDS
  sweep task=mudra model=gamnet,cnn augmentation=none,light,dmaug optimizer=adam,sgd robustness=true $SEEDS
  sweep task=mudra model=gamnet,gamnet_literal,cnn,resnet18 $SEEDS
  sweep task=mudra model=gamnet model.network.gam.without=1,2,3,4,5 $SEEDS
}

dance_form() {
  sweep 'experiment=glob(dance-*)' $BOTH $SEEDS
  sweep task=dance_form model=dance_resnet50 augmentation=none $SEEDS
  sweep task=dance_form model=dinov2_probe $SEEDS
}

sign_digits() {
  sweep 'experiment=glob(lso-digits-*)' $BOTH $SEEDS
  sweep task=sign_digits model=lso_dcnn search=random $SEEDS
}

sign_gestures() {
  sweep 'experiment=glob(lso-gestures-*)' $BOTH $SEEDS
  sweep task=sign_gestures model=lso_dcnn search=random $SEEDS
  sweep task=sign_gestures model=corners $BOTH
}

hand_segmentation() {
  sweep task=hand_segmentation model=effunet_b0,otsu $SEEDS
  # Their pretrained weights were not to be had. With them, leave the override out.
  sweep experiment=natya-effunet-b5,natya-effunet-b7 model.network.pretrained=false $BOTH $SEEDS
}

mudra_video() {
  sweep experiment=natya-cnn-lstm $BOTH $SEEDS
  sweep task=mudra_video model=cnn_lstm,frame_vote,cnn_lstm_masks,cnn_lstm_frames $SEEDS
}

identity() {
  sweep 'experiment=glob(identity-*)' $BOTH $SEEDS
  sweep 'experiment=glob(identity-*)' preprocess=centred
  sweep 'experiment=glob(identity-*)' protocol=shuffled_labels
  sweep task=identity model=hand_profile,geometric_knn,nearest_joints,palm_position \
    $BOTH,unseen_action,unseen_person,shuffled_labels
  sweep task=identity model=hand_profile,geometric_knn,nearest_joints $BOTH,unseen_action preprocess=centred
  sweep task=identity model=centroid_fc1,dtw_fc1 protocol=unseen_action,unseen_person
  sweep task=identity model=hand_profile,dtw_fc1,vgg16_frames protocol.enrolled=2,8,16
}

best() {
  sweep task=identity,dance_form,sign_digits,mudra_video model=best $SEEDS
  sweep task=mudra,hand_segmentation model=best
}

# Each paper's own method, where two cores can do it in an hour.
paper_budget() {
  sweep experiment=dance-resnet50,lso-digits-dcnn budget=paper
  sweep task=mudra model=gamnet budget=paper
}

PARTS=(best dance_form identity sign_digits mudra mudra_video sign_gestures hand_segmentation paper_budget)
for part in "${@:-${PARTS[@]}}"; do
  [[ " ${PARTS[*]} " == *" $part "* ]] || { echo "There is no part '$part'. These are: ${PARTS[*]}" >&2; exit 1; }
  "$part"
done
exit $status
