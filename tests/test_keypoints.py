"""Keypoints, the pose fit, and the distances between poses."""

import cv2
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation

from bench.data.hand import MUDRAS, Performer, Scene, photograph, render
from bench.data.hand.scene import View
from bench.experiment.compose import Composer
from bench.vision import keypoints
from bench.vision.hand_shape import describe, pose_between
from bench.vision.pose import angle_difference, euler_distance, fit_pose, quaternion_distance
from bench.vision.settings import KeypointSettings


def settings(**changes):
    return KeypointSettings(**Composer().config(["task=mudra_video"]).model.arguments["keypoints"] | changes)


def discs(*circles):
    mask = np.zeros((64, 64), np.uint8)
    for x, y, radius in circles:
        cv2.circle(mask, (x, y), radius, 1, cv2.FILLED)
    return mask


def test_equation_2_as_printed():
    assert keypoints.printed_size(100, 10) == (100, 36)


@pytest.mark.parametrize("side", ["foreground", "background"])
def test_the_distance_map_agrees_with_scipy(side):
    mask = discs((20, 20, 9), (30, 28, 6))
    expected = ndimage.distance_transform_cdt(mask if side == "foreground" else 1 - mask, "taxicab")
    np.testing.assert_array_equal(keypoints.distance_map(mask, side), expected)


def test_a_wider_window_keeps_only_the_greater_maximum():
    distances = keypoints.distance_map(discs((20, 30, 10), (38, 30, 5)), "foreground")
    assert keypoints.local_maxima(distances, 5).tolist() == [[20, 30], [38, 30]]
    assert keypoints.local_maxima(distances, 41).tolist() == [[20, 30]]


def test_the_filter_drops_keypoints_that_noise_made():
    mask = discs((20, 30, 10), (50, 10, 1), (45, 50, 0))
    assert len(keypoints.stable_keypoints(mask, "foreground", 5, [], 2)) == 3
    [point] = keypoints.stable_keypoints(mask, "foreground", 5, [1, 3], 2)
    assert point.tolist() == [20, 30]


@pytest.mark.parametrize("radius", [4, 8])
def test_the_log_answers_most_at_a_blobs_own_scale(radius):
    sigmas = np.arange(1.5, 9, 0.25)
    answers = [keypoints.laplacian_of_gaussian(discs((32, 32, radius)), sigma)[32, 32] for sigma in sigmas]
    assert sigmas[np.argmin(answers)] == pytest.approx(radius / 2**0.5, abs=0.4)
    assert min(answers) == pytest.approx(-2 / np.e, abs=0.05)


def test_cosine_matches_are_mutual_and_ignore_length():
    first = np.array([(1, 0, 0), (0, 1, 0), (0.9, 0.2, 0), (0, 0, 1)], np.float32)
    second = np.array([(0, 5, 0), (3, 0, 0), (0.7, 0.7, 0.7)], np.float32)
    assert keypoints.cosine_matches(first, second, 0.8).tolist() == [[0, 1], [1, 0]]
    assert keypoints.cosine_matches(first, second[:0], 0.8).shape == (0, 2)


def test_the_fit_is_exact_on_exact_points():
    points, turn = np.random.default_rng(0).normal(size=(8, 3)), Rotation.from_euler("xyz", (0.5, -0.9, 2.5))
    pose = fit_pose(points, 3 * turn.apply(points)[:, :2] + (10, -4))
    assert (pose.rotation * turn.inv()).magnitude() < 1e-4
    assert (pose.scale, *pose.shift) == pytest.approx((3, 10, -4), abs=1e-3)
    with pytest.raises(ValueError, match="4 keypoints"):
        fit_pose(points[:3], points[:3, :2])


def rotation_errors(noise, takes=10):
    """Degrees, for each mudra turned by up to 45° about each axis, with pixels of noise at 224 px."""
    rng, errors = np.random.default_rng(0), []
    for pose in list(MUDRAS.values()) * takes:
        person, view = Performer.draw(rng), View(turn=tuple(rng.uniform(-45, 45, 3)))
        frontal, turned = (render(pose, person, Scene(one), 8) for one in (View(), view))
        benchmark, moved = (one.joints - one.joints.mean(axis=0) for one in (frontal, turned))
        seen = turned.keypoints * 224 / 8 + rng.normal(0, noise, (21, 2))
        truth = Rotation.align_vectors(moved, benchmark)[0]
        errors.append(np.degrees((fit_pose(benchmark, seen).rotation * truth.inv()).magnitude()))
    return errors


def test_the_fit_recovers_rendered_rotations_from_noisy_keypoints():
    assert 0.1 < np.median(rotation_errors(noise=2, takes=5)) < 3


def test_angles_wrap_around():
    assert angle_difference(np.radians(350), np.radians(10)) == pytest.approx(np.radians(20))
    assert angle_difference(-np.pi, np.pi) == pytest.approx(0)
    assert euler_distance([(0.3, 0, 0.4), (0, 1, 0)], np.zeros((2, 3))) == pytest.approx(1.5)


def test_both_distances_have_the_properties_of_one():
    rng = np.random.default_rng(0)
    for _ in range(200):
        a, b, c = rng.uniform(-10, 10, (3, 4, 3))
        assert euler_distance(a, b) == pytest.approx(euler_distance(b, a))
        assert euler_distance(a, a + 2 * np.pi * rng.integers(-3, 4, a.shape)) == pytest.approx(0, abs=1e-9)
        assert euler_distance(a, c) <= euler_distance(a, b) + euler_distance(b, c)
        one, other = Rotation.from_rotvec(a), Rotation.from_rotvec(b)
        p, q = one.as_quat(), other.as_quat()
        assert quaternion_distance(p, -p) == pytest.approx(0, abs=1e-12)
        assert quaternion_distance(p, q) == pytest.approx(quaternion_distance(-3 * q, p))
        angles = (one * other.inv()).magnitude()
        assert quaternion_distance(p, q) == pytest.approx(((1 - np.cos(angles / 2)) / 2).sum())


def described(image, mask, **changes):
    return describe(np.ascontiguousarray(image), mask.astype(np.float32), settings(**changes), 32)


def test_maps_do_not_depend_on_the_hands_size_or_place():
    shot, other = (photograph(name, 0, 0, 0, 256) for name in ("Alapadma", "Shikara"))
    mask = np.pad(shot.mask[8:-8, 8:-8], 8)  # so that no arm is cut off at the edge
    margins = ((200, 40), (10, 330))
    near, far = (
        described(shot.image, mask),
        described(np.pad(shot.image, (*margins, (0, 0))), np.pad(mask, margins)),
    )

    def difference(one):
        return np.abs(one.maps[..., :2].astype(int) - near.maps[..., :2]).mean()

    assert difference(far) < difference(described(other.image, other.mask)) / 3
    np.testing.assert_allclose(far.centre * 596, near.centre * 256 + (10, 200), atol=4)


@pytest.mark.parametrize("changes", [{}, {"size": "equation_2"}, {"distance_on": "background"}])
def test_each_reading_of_the_paper_gives_all_maps(changes):
    shot = photograph("Hamsassya", 1, 0, 0, 128)
    hand = described(shot.image, shot.mask, **changes)
    assert (hand.maps.shape, bool(hand.maps.std(axis=(0, 1)).all())) == ((32, 32, 4), True)
    assert described(shot.image, np.zeros((5, 5)), **changes) is None


def test_matched_keypoints_give_the_turn_between_two_frames():
    errors = []
    for pose in MUDRAS.values():
        shots = (render(pose, Performer(), Scene(View(turn=(roll, 0, 0))), 192) for roll in (0, 12))
        fitted = pose_between(*(described(shot.image, shot.mask) for shot in shots), 0.8)
        errors.append(abs(np.degrees(fitted.rotation.as_rotvec()[2]) + 12) if fitted else 180)
    assert np.median(errors) < 3
