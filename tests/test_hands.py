import cv2
import numpy as np
import pytest

from bench.data.images import read_image
from bench.vision.hands import Box, crop_to_hand, hand_boxes, hand_matte, square_crop

SKIN, GREY = (170, 115, 90), (150, 155, 160)


def hand_shape():
    """400×600: three fingers and a palm, on an arm that enters from the right."""
    shape = np.zeros((400, 600), np.uint8)
    cv2.circle(shape, (200, 200), 40, 1, -1)
    cv2.line(shape, (200, 200), (600, 230), 1, 56)
    for tip in [(110, 140), (95, 200), (110, 260)]:
        cv2.line(shape, (200, 200), tip, 1, 18)
    return shape.astype(bool)


def photo(shape, skin=SKIN, wall=GREY):
    noise = np.random.default_rng(0).normal(0, 3, (*shape.shape, 3))
    return (np.where(shape[..., None], skin, wall) + noise).clip(0, 255).astype(np.uint8)


def iou(matte, truth):
    return ((matte > 0.5) & truth).sum() / ((matte > 0.5) | truth).sum()


def holds(box, x, y):
    return box.left <= x < box.right and box.top <= y < box.bottom


@pytest.mark.parametrize(
    ("skin", "wall"),
    [(SKIN, GREY), ((70, 40, 30), (220, 210, 160)), ((170, 80, 40), (250, 160, 95)), (SKIN, (10, 10, 15))],
)
def test_the_matte_is_the_hand_on_any_plain_wall(skin, wall):
    matte = hand_matte(photo(hand_shape(), skin, wall))
    assert (matte.dtype, matte.min(), matte.max()) == (np.float32, 0, 1)
    assert iou(matte, hand_shape()) > 0.85


@pytest.mark.parametrize("size", [(48, 32), (97, 61), (3840, 2160)])
def test_any_size_gives_the_same_matte(size):
    matte = hand_matte(cv2.resize(photo(hand_shape()), size, interpolation=cv2.INTER_AREA))
    assert matte.shape == size[::-1]
    assert iou(cv2.resize(matte, (600, 400)), hand_shape()) > 0.75


def test_a_picture_already_cropped_to_the_hand():
    shape = hand_shape()[140:260, 120:240]
    assert shape.mean() > 0.5
    assert iou(hand_matte(photo(shape)), shape) > 0.85


@pytest.mark.parametrize("side", [32, 224])
def test_a_bare_wall_has_no_hand(side):
    wall = photo(np.zeros((side, side), bool))
    assert not hand_matte(wall).any()
    assert hand_boxes(wall) == []
    assert crop_to_hand(wall) is wall


def test_the_box_has_every_finger_and_not_the_whole_arm():
    [box] = hand_boxes(photo(hand_shape()))
    assert all(holds(box, *point) for point in [(110, 134), (89, 200), (110, 266), (245, 200)])
    assert box.right < 420


def test_a_vivid_sleeve_is_not_taken_for_the_hand():
    image = photo(hand_shape(), (110, 80, 55), (200, 185, 140))
    image[150:300, 300:] = (240, 70, 60)
    assert holds(hand_boxes(image)[0], 89, 200)


def test_the_larger_of_two_hands_comes_first():
    shape = np.zeros((200, 400), bool)
    shape[60:120, 40:100] = shape[60:150, 250:330] = True
    first, second = hand_boxes(photo(shape))
    assert holds(first, 290, 100)
    assert holds(second, 70, 90)


def test_a_dancers_hands_are_at_the_ends_of_her_arms():
    shape = np.zeros((480, 854), bool)
    shape[140:156, 260:600] = shape[70:130, 410:450] = True
    image = photo(shape, wall=(225, 235, 240))
    image[130:420, 390:470] = (160, 25, 50)
    left, right = hand_boxes(image)
    assert holds(left, 262, 148)
    assert holds(right, 597, 148)
    assert max(left.width, right.width) < 80


@pytest.mark.parametrize("box", [Box(0, 0, 10, 20), Box(80, 30, 100, 40), Box(5, 10, 95, 30)])
def test_a_crop_is_square_and_holds_its_whole_box(box):
    image = np.zeros((40, 100, 3), np.uint8)
    image[box.top : box.bottom, box.left : box.right] = 1
    crop = square_crop(image, box)
    assert crop.shape[0] == crop.shape[1]
    assert crop.sum() == image.sum()


def test_the_matte_matches_true_masks(real_data):
    masks = sorted(real_data("hgr1").rglob("*.bmp"))[::30]
    scores = [
        iou(hand_matte(read_image(next(mask.parent.glob(f"{mask.stem}.[jJ]*")), 128)), skin[..., 0] < 128)
        for mask in masks
        for skin in [read_image(mask, 128)]
    ]
    assert np.mean(scores) > 0.75
