from dataclasses import replace

import numpy as np
import pytest

from bench.data.hand import MUDRAS, Performer, Pose, Scene, photograph, render
from bench.data.hand.flesh import Capsule, Part
from bench.data.hand.pose import Digit, Orientation, draw_offsets
from bench.data.hand.rendering import FOCAL_LENGTH
from bench.data.hand.scene import Background
from bench.data.hand.skeleton import articulate
from bench.data.hand.surface import NOTHING, Canvas, rasterise

THUMB, INDEX, MIDDLE, RING, LITTLE = range(5)
TIP = 3
FLAT = Pose(*5 * [Digit(0, 0, 0)], Orientation())


def shape(mudra):
    """(5, 4, 3) joints of the average hand, in its own frame."""
    return articulate(replace(MUDRAS[mudra], orientation=Orientation()), Performer()).digits


def gap(a, b):
    return np.linalg.norm(a - b, axis=-1)


def heading(digit):
    return (digit[TIP] - digit[0]) / gap(digit[TIP], digit[0])


def bone_lengths(joints):
    chains = np.concatenate([np.broadcast_to(joints[0], (5, 1, 3)), joints[1:].reshape(5, 4, 3)], axis=1)
    return gap(chains[:, 1:], chains[:, :-1])


def test_class_names_are_exact_and_sorted():
    names = (
        "Alapadma Chandrakala Chathura Hamsapaksha Hamsassya Kapitta Kartharimukha Shikara Suchi Tamrachuda"
    )
    assert list(MUDRAS) == names.split()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, [(26, 87, 0), (26, 130, 0), (26, 155, 0), (26, 173, 0)]),
        ({"index": Digit(90, 90, 90)}, [(26, 87, 0), (26, 87, 43), (26, 62, 43), (26, 62, 25)]),
        ({"index": Digit(0, 0, 90, spread=90)}, [(26, 87, 0), (69, 87, 0), (94, 87, 0), (94, 87, 18)]),
        ({"index": Digit(0, 90, 0, twist=-90)}, [(26, 87, 0), (26, 130, 0), (1, 130, 0), (-17, 130, 0)]),
        ({"orientation": Orientation(90, 90)}, [(0, 26, 87), (0, 26, 130), (0, 26, 155), (0, 26, 173)]),
    ],
)
def test_index_finger_matches_worked_values(change, expected):
    joints = articulate(replace(FLAT, **change), Performer()).joints
    np.testing.assert_allclose(joints[5:9], expected, atol=1e-9)


def test_bone_lengths_do_not_depend_on_pose():
    performer = Performer.draw(np.random.default_rng(0))
    flat = bone_lengths(articulate(FLAT, performer).joints)
    for pose in MUDRAS.values():
        np.testing.assert_allclose(bone_lengths(articulate(pose, performer).joints), flat)


def test_blend_runs_from_one_pose_to_the_other():
    start, end = MUDRAS["Shikara"], MUDRAS["Alapadma"]
    assert start.blend(end, 0) == start
    assert start.blend(end, 1) == end
    assert FLAT.blend(replace(FLAT, ring=Digit(80, 40, 0)), 0.25) == replace(FLAT, ring=Digit(20, 10, 0))


@pytest.mark.parametrize(
    ("mudra", "fingers"),
    [
        ("Alapadma", "||||"),
        ("Chandrakala", "|ooo"),
        ("Chathura", "||||"),
        ("Hamsapaksha", "||||"),
        ("Hamsassya", "?|||"),
        ("Kapitta", "?ooo"),
        ("Kartharimukha", "||oo"),
        ("Shikara", "oooo"),
        ("Suchi", "|ooo"),
        ("Tamrachuda", "?ooo"),
    ],
)
def test_fingers_are_straight_hooked_or_closed(mudra, fingers):
    def sign(finger):
        if gap(finger[TIP], finger[0]) > 0.97 * gap(finger[1:], finger[:-1]).sum():
            return "|"
        return "o" if finger[TIP, 1] < finger[0, 1] - 15 else "?"

    assert "".join(sign(finger) for finger in shape(mudra)[INDEX:]) == fingers


@pytest.mark.parametrize(
    ("mudra", "finger", "joint"),
    [
        ("Chathura", RING, 0),
        ("Hamsapaksha", INDEX, 1),
        ("Hamsassya", INDEX, TIP),
        ("Kapitta", INDEX, TIP),
        ("Kartharimukha", RING, 1),
        ("Suchi", MIDDLE, 1),
        ("Tamrachuda", MIDDLE, 1),
    ],
)
def test_thumb_tip_rests_in_its_place(mudra, finger, joint):
    digits = shape(mudra)
    distances = gap(digits, digits[THUMB, TIP])
    assert distances[finger, joint] < 30
    assert distances[INDEX:].min(axis=1).argmin() + INDEX == finger


@pytest.mark.parametrize("mudra", ["Alapadma", "Chandrakala", "Shikara"])
def test_thumb_stands_clear(mudra):
    digits = shape(mudra)
    assert gap(digits[INDEX:], digits[THUMB, TIP]).min() > 55


@pytest.mark.parametrize("mudra", ["Chathura", "Hamsapaksha"])
def test_little_finger_stands_while_the_others_lean_forward(mudra):
    digits = shape(mudra)
    assert heading(digits[LITTLE])[1] > 0.95
    assert all(heading(finger)[2] > 0.95 for finger in digits[INDEX:LITTLE])


def test_alapadma_fans_and_kartharimukha_parts():
    lean = [heading(finger)[2] for finger in shape("Alapadma")[INDEX:]]
    assert np.diff(lean).min() > 0.1
    scissors = shape("Kartharimukha")
    assert scissors[MIDDLE, TIP, 2] - scissors[INDEX, TIP, 2] > 40


@pytest.mark.parametrize("mudra", ["Hamsassya", "Kapitta"])
def test_pinch_survives_variation(mudra):
    rng = np.random.default_rng(0)
    gaps = []
    for _ in range(100):
        performer = Performer.draw(rng)
        digits = articulate(performer.interpret(MUDRAS[mudra].offset(draw_offsets(rng))), performer).digits
        gaps.append(gap(digits[THUMB, TIP], digits[INDEX, TIP]))
    touching = 17  # the two fingertips' radii, in mm
    assert np.median(gaps) < touching
    assert max(gaps) < 2 * touching


@pytest.mark.parametrize(
    "end", [(25, 10, 0), (-15, 20, 30), (20, 0, -30), (1, 0, 30), (1, 0, -30), (0, 0, 2)]
)
def test_capsule_matches_a_dense_row_of_balls(end):
    steps = np.linspace(-40, 40, 81, dtype=np.float32)
    capsule = Capsule(np.zeros(3), np.array(end, float), 12, 7)
    elsewhere = Capsule(np.array([500.0, 0, 0]), np.array([510.0, 0, 0]), 1, 1)
    surface = rasterise([Part([capsule, elsewhere], softness=1)], Canvas(steps, -steps))

    t = np.linspace(0, 1, 300)[:, None, None]
    chord = (12 - 5 * t) ** 2 - (steps - t * end[0]) ** 2 - (-steps[:, None] - t * end[1]) ** 2
    height = np.where(chord >= 0, t * end[2] + np.sqrt(np.abs(chord)), -np.inf).max(axis=0)
    inside, outside = chord.max(axis=0) > 2, chord.max(axis=0) < -2
    np.testing.assert_allclose(surface.height[inside], height[inside], atol=0.05)
    assert (surface.part[outside] == NOTHING).all()


@pytest.mark.parametrize("mudra", MUDRAS)
def test_keypoints_fall_inside_the_mask_and_the_arm_leaves_the_frame(mudra):
    for performer in range(4):
        shot = photograph(mudra, performer, take=0, seed=0, size=64)
        columns, rows = shot.keypoints.round().astype(int).T
        assert shot.keypoints.min() >= 0
        assert shot.mask[rows, columns].all()
        assert shot.mask[:, -1].any() or shot.mask[-1].any()
        assert 0.05 < shot.mask.mean() < 0.5


@pytest.mark.parametrize("size", [32, 64, 128, 320])
def test_shapes_types_and_projection(size):
    shot = render(MUDRAS["Suchi"], Performer(), Scene(), size)
    assert (shot.image.shape, shot.image.dtype) == ((size, size, 3), np.uint8)
    assert (shot.mask.shape, shot.mask.dtype) == ((size, size), np.bool_)
    assert (shot.joints.shape, shot.joints.dtype) == ((21, 3), np.float32)
    assert (shot.keypoints.shape, shot.keypoints.dtype) == ((21, 2), np.float32)
    pinhole = FOCAL_LENGTH * size * shot.joints[:, :2] / shot.joints[:, 2:] + (size - 1) / 2
    np.testing.assert_allclose(shot.keypoints, pinhole, atol=0.03 * size)


def test_camera_space_has_y_down_and_z_away():
    joints = render(replace(FLAT, index=Digit(90, 0, 0)), Performer(), Scene(), 32).joints
    np.testing.assert_allclose(joints[8] - joints[0], (26, -87, -86), atol=1e-3)


def test_mask_is_where_the_skin_is():
    scene = Scene(background=Background(colour=(0, 0, 1), grain=0))
    shot = render(MUDRAS["Alapadma"], Performer(), scene, 128)
    red, _, blue = shot.image.transpose(2, 0, 1)
    assert ((red > blue) & shot.mask).sum() / ((red > blue) | shot.mask).sum() > 0.85


def test_photograph_repeats_and_follows_every_argument():
    arguments = {"mudra": "Suchi", "performer": 1, "take": 2, "seed": 0, "size": 64}
    image = photograph(**arguments).image
    assert np.array_equal(photograph(**arguments).image, image)
    for change in ({"mudra": "Kapitta"}, {"performer": 2}, {"take": 3}, {"seed": 1}):
        # The top left corner is all wall, so this shows that the scene was drawn afresh.
        assert not np.array_equal(photograph(**arguments | change).image[:4, :4], image[:4, :4])


def test_size_changes_only_the_resolution():
    small, large = (photograph("Kapitta", 0, 0, 0, size) for size in (64, 128))
    assert np.array_equal(small.joints, large.joints)
    assert np.abs(large.image.reshape(64, 2, 64, 2, 3).mean(axis=(1, 3)) - small.image).mean() < 5


def test_a_performer_keeps_their_hand_across_takes_and_mudras():
    def bones(mudra, performer, take, seed):
        return bone_lengths(photograph(mudra, performer, take, seed, 32).joints)

    first = bones("Suchi", 3, 0, 0)
    np.testing.assert_allclose(bones("Alapadma", 3, 5, 0), first, atol=1e-3)
    assert np.abs(bones("Suchi", 4, 0, 0) - first).max() > 0.5
    assert np.abs(bones("Suchi", 3, 0, 1) - first).max() > 0.5


def test_manner_changes_the_rendered_pose():
    performer = Performer.draw(np.random.default_rng(0))
    mannered, plain = (
        render(FLAT, person, Scene(), 32).joints
        for person in (performer, replace(performer, manner=(0,) * 30))
    )
    assert gap(mannered, plain).max() > 3


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="unknown mudra 'Pataka'"):
        photograph("Pataka", 0, 0, 0, 64)
    with pytest.raises(ValueError, match="size"):
        photograph("Suchi", 0, 0, 0, 0)
