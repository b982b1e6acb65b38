import cv2
import numpy as np
import pytest

from bench.augment.corruptions import CHANGES, LEVELS, corrupt

SKIN, WALL = (190, 110, 80), (200, 210, 215)


def picture(*boxes):
    """A read-only wall, with (top, bottom, left, right) boxes of skin."""
    image = np.full((100, 100, 3), WALL, np.uint8)
    for top, bottom, left, right in boxes:
        image[top:bottom, left:right] = SKIN
    image.flags.writeable = False
    return image


BAR = picture((40, 60, 20, 80))


def corrupted(change, level, seed=0, image=BAR):
    return corrupt(image, change, level, np.random.default_rng(seed))


def skin(image):
    return image[..., 2] < (SKIN[2] + WALL[2]) / 2


@pytest.mark.parametrize("change", CHANGES)
def test_each_level_departs_further(change):
    for seed in range(4):
        distances = [cv2.norm(corrupted(change, level, seed), BAR) for level in LEVELS]
        assert 0 < distances[0] < distances[1] < distances[2]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("side", [8, 33, 224])
def test_a_seed_gives_one_picture_of_the_same_shape(change, side):
    image = cv2.resize(BAR, (side, side))
    first, second = (corrupted(change, 3, image=image) for _ in range(2))
    assert (first.shape, first.dtype) == (image.shape, np.uint8)
    np.testing.assert_array_equal(first, second)


def test_light_is_uneven_and_coloured():
    lit = corrupted("light", 3, image=np.full_like(BAR, 128))
    assert np.ptp(lit.mean(axis=2)) > 40
    assert np.ptp(lit.mean(axis=(0, 1))) > 20


def test_blur_is_a_line_or_a_disc_and_keeps_the_light():
    point = np.zeros((224, 224, 3), np.uint8)
    point[111:114, 111:114] = 255
    elongations = []
    for seed in range(8):
        spread = corrupted("blur", 3, seed, point)[..., 0]
        assert int(spread.sum()) == pytest.approx(9 * 255, rel=0.02)
        narrow, wide = np.linalg.eigvalsh(np.cov(np.nonzero(spread)))
        elongations.append(wide / narrow)
    assert min(elongations) < 1.1
    assert max(elongations) > 5


def test_noise_grows_with_the_light():
    dark, bright = (corrupted("noise", 2, image=np.full_like(BAR, level)).std() for level in (20, 180))
    assert bright > 2 * dark


def test_a_pattern_spares_the_hand():
    for seed in range(6):
        view = corrupted("background", 3, seed)
        assert (view[43:57, 23:77] == SKIN).all()
        assert view[:35].std(axis=(0, 1)).min() > 15


def test_position_moves_where_the_hand_has_room():
    in_a_corner = picture((5, 35, 5, 35))
    corners = {tuple(np.argwhere(skin(corrupted("position", 3, seed, in_a_corner)))[0]) for seed in range(12)}
    assert corners == {(25, 5), (5, 25)}


def test_position_gives_up_the_arm_before_a_finger():
    arm, fingers = (38, 62, 40, 100), [(10, 90, 42, 50), (46, 54, 10, 40)]
    image = picture(arm, *fingers)
    np.testing.assert_array_equal(skin(corrupted("position", 3, image=image))[:, 20:], skin(image)[:, :80])


def test_rotation_is_fixed_in_size_and_goes_either_way():
    def angle(seed):
        rows, columns = np.nonzero(skin(corrupted("rotation", 3, seed)))
        moments = np.cov(columns, rows)
        return round(np.degrees(np.arctan2(2 * moments[0, 1], moments[0, 0] - moments[1, 1])) / 2)

    assert {angle(seed) for seed in range(8)} == {-40, 40}


def test_scale_shrinks_the_hand_and_its_arm_still_reaches_the_edge():
    view = corrupted("scale", 3, image=picture((40, 60, 20, 100)))
    rows, columns = np.nonzero(skin(view))
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx([45, 54, 35, 99], abs=1)


@pytest.mark.parametrize(("change", "level"), [("fog", 1), ("blur", 0)])
def test_an_unknown_change_or_level_is_named(change, level):
    with pytest.raises(ValueError, match=f"'{change}' at level {level}"):
        corrupted(change, level)
