import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from pydantic import ValidationError

from bench.augment.background import blend, composite, synthesise
from bench.augment.blur import bilateral_blur, gaussian_blur, median_blur
from bench.augment.dmaug import DMAug
from bench.augment.geometry import horizontal_flip, rotation, vertical_flip, warp
from bench.augment.light import Light
from bench.augment.lighting import ALL_LEVELS, brightness, contrast, gamma_correction, relit
from bench.augment.noise import gaussian_noise, salt_and_pepper
from bench.augment.view import View
from bench.settings import NamedComponent

STILL = {"rotation": 0, "shift": 0, "scale": 0, "brightness": 0, "contrast": 0}
IMAGES = np.random.default_rng(0).integers(256, size=(10, 12, 16, 3), dtype=np.uint8)
GRID = np.array([[1, 2, 3], [4, 5, 6]], np.uint8)
FAMILIES = list(DMAug.model_fields)
SKIN, WALL = (190, 110, 80), (200, 210, 215)


def seeded(seed=0):
    return np.random.default_rng(seed)


@cache
def configured(name):
    with initialize_config_dir(str(Path(__file__).parents[1] / "conf"), version_base=None):
        config = OmegaConf.to_container(compose(f"augmentation/{name}").augmentation)
    assert config["name"] == name
    return NamedComponent.model_validate(config).build()


def always(family, option, **changes):
    """DMAug with one option alone, on every view."""
    options = getattr(configured("dmaug"), family).model_dump()
    for name, settings in options.items():
        settings |= {"probability": 1, **changes} if name == option else {"probability": 0}
    return DMAug(**{family: options})


def hands(count, side=32):
    """Read-only pictures of an L of skin on a wall, and their masks."""
    mask = np.zeros((32, 32), np.uint8)
    mask[6:24, 8:15] = mask[17:24, 8:26] = 1
    mask = cv2.resize(mask, (side, side), interpolation=cv2.INTER_NEAREST).astype(bool)
    image = np.where(mask[..., None], SKIN, WALL).astype(np.uint8)
    return np.broadcast_to(image, (count, *image.shape)), np.broadcast_to(mask, (count, *mask.shape))


def row(*levels):
    return np.array([levels], np.uint8)


def looked_up(levels, *pixels):
    return relit(View([row(*pixels)], []), levels).frames[0][0].tolist()


def test_equation_1_horizontal_flip():
    assert warp(GRID, horizontal_flip(3)).tolist() == [[3, 2, 1], [6, 5, 4]]


def test_equation_2_vertical_flip():
    assert warp(GRID, vertical_flip(2)).tolist() == [[4, 5, 6], [1, 2, 3]]


def test_equations_3_and_4_rotation():
    square = np.arange(1, 10, dtype=np.uint8).reshape(3, 3)
    assert warp(square, rotation(3, 3, 90)).tolist() == [[7, 4, 1], [8, 5, 2], [9, 6, 3]]
    # About (10, 5): x = 10 + 4 cos 30° − 2 sin 30°, y = 5 + 4 sin 30° + 2 cos 30°.
    assert rotation(21, 11, 30) @ (14, 7, 1) == pytest.approx([12.4641, 8.7321, 1], abs=1e-4)


def test_scale_is_about_the_centre():
    assert warp(row(0, 40, 80, 120, 160), rotation(5, 1, 0, 2)).tolist() == [[40, 60, 80, 100, 120]]


def test_equation_5_brightness():
    assert looked_up(brightness(ALL_LEVELS, 0.5, -20), 0, 100, 200) == [0, 130, 255]


def test_equation_6_contrast():
    assert looked_up(contrast(ALL_LEVELS, 0.5), 0, 100, 200) == [64, 114, 164]
    assert looked_up(contrast(ALL_LEVELS, 2), 50, 100, 200) == [0, 72, 255]


def test_equation_7_gamma():
    assert looked_up(gamma_correction(ALL_LEVELS, 2), 0, 64, 100, 255) == [0, 128, 160, 255]
    assert looked_up(gamma_correction(ALL_LEVELS - 10, 0.5), 0, 112) == [0, 41]


def test_equation_8_gaussian_blur():
    point = np.zeros((9, 9), np.uint8)
    point[4, 4] = 255
    # 255 exp(−(k² + l²) / 2) / 2π, to within OpenCV's fixed-point kernel.
    np.testing.assert_allclose(gaussian_blur(point, 1)[4:6, 4:7], [[41, 25, 5], [25, 15, 3]], atol=1)


def test_equation_9_median_blur():
    patch = np.array([[10, 20, 30], [40, 255, 60], [70, 80, 0]], np.uint8)
    assert median_blur(patch, 1)[1, 1] == 40


def test_bilateral_blur_smooths_ripples_and_spares_edges():
    step = np.repeat(row(50, 56, 50, 56, 200, 206, 200, 206), 5, axis=0)
    np.testing.assert_allclose(bilateral_blur(step, 2, 30)[2], [53] * 4 + [203] * 4, atol=1)


def test_equation_10_gaussian_noise():
    class KnownBytes:
        def integers(self, *_, **__):
            return np.array([5, 40, 127, 215, 250, 250, 5, 0], np.uint8).view(np.uint64)

    # Those bytes are the normal quantiles −2, −1, 0, 1 and 2.
    noisy = gaussian_noise(row(100, 100, 100, 100, 100, 250, 5), 10, KnownBytes())
    assert noisy.tolist() == [[80, 90, 100, 110, 120, 255, 0]]
    noise = gaussian_noise(np.full((100, 100, 3), 100, np.uint8), 10, seeded()) - 100.0
    assert (noise.mean(), noise.std()) == pytest.approx((0, 10), abs=0.2)


def test_equation_11_salt_and_pepper():
    noisy = salt_and_pepper(np.full((200, 200, 3), 90, np.uint8), 0.1, 0.3, seeded())
    shares = [(noisy == level).all(axis=-1).mean() for level in (255, 0, 90)]
    assert shares == pytest.approx([0.1, 0.3, 0.6], abs=0.01)


def test_equation_12_blend():
    assert blend(row(200, 0), row(40, 100), 0.75).tolist() == [[160, 25]]


def test_equation_13_composite():
    assert composite(row(200, 200), row(40, 40), 0.75, np.array([[True, False]])).tolist() == [[160, 40]]


def test_equation_14_synthesis():
    hand_alpha, text_alpha = np.array([[[1, 0, 0, 0.5]], [[1, 1, 0, 0.25]]], np.float32)
    hand, text, background = (row(*[level] * 4) for level in (200, 80, 16))
    # The last is 0.5 × 200 + 0.125 × 80 + 0.375 × 16.
    assert synthesise(hand, hand_alpha, text, text_alpha, background).tolist() == [[200, 80, 16, 116]]


def test_light_with_no_range_changes_nothing():
    np.testing.assert_array_equal(Light(**STILL)(IMAGES, seeded()), IMAGES)


def test_light_shifts_up_to_its_limit():
    images = np.zeros((200, 41, 41, 3), np.uint8)
    images[:, 20, 20] = 255
    views = Light(**STILL | {"shift": 0.1})(images, seeded())
    offsets = [np.subtract(np.unravel_index(view[..., 0].argmax(), (41, 41)), 20) for view in views]
    assert (np.min(offsets), np.max(offsets)) == (-4, 4)


def test_light_keeps_the_views_that_published_results_used():
    ramp = np.add.outer(np.arange(12) * 9, np.arange(16) * 7).astype(np.uint8)
    views = configured("light")(np.broadcast_to(ramp[..., None], (3, 12, 16, 3)), seeded())
    # OpenCV's versions round a warp differently.
    np.testing.assert_allclose(views[:, [3, 8], [12, 4], 0], [[147, 124], [122, 109], [138, 106]], atol=1)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_works_alone_with_the_ranges_of_the_whole(family):
    policy = configured(f"dmaug_{family}")
    assert policy == DMAug(**{family: getattr(configured("dmaug"), family)})
    images, masks = hands(40, 64)
    views, moved = policy.with_masks(images, masks, seeded())
    assert (views != images).any()
    assert (moved != masks).any() == (family == "geometry")


def test_flip_rotate_mirrors_half_and_turns_up_to_ten_degrees():
    policy = configured("flip_rotate")
    assert policy == DMAug(geometry=policy.geometry)
    matrices = np.array([policy.geometry.draw_matrix(9, 9, seeded(seed)) for seed in range(300)])
    np.testing.assert_allclose(abs(np.linalg.det(matrices)), 1)
    assert (np.linalg.det(matrices) < 0).mean() == pytest.approx(0.5, abs=0.1)
    assert 9.5 < np.degrees(np.arccos(matrices[:, 1, 1])).max() <= 10


def test_options_come_as_often_as_their_probabilities():
    options = configured("dmaug").noise.model_dump()
    options["gaussian"]["probability"] = 0.2
    options["salt_and_pepper"] = {"probability": 0.5, "salt": [0.5, 0.5], "pepper": [0.5, 0.5]}
    views = DMAug(noise=options)(np.full((1000, 4, 4, 3), 128, np.uint8), seeded())
    untouched, peppered = (np.isin(views, levels).all(axis=(1, 2, 3)).mean() for levels in (128, (0, 255)))
    assert (untouched, peppered) == pytest.approx((0.3, 0.5), abs=0.05)


def test_blur_looks_alike_at_any_size():
    policy = always("blur", "gaussian", sigma=[0.04, 0.04])
    small, large = (policy(hands(1, side)[0], seeded())[0] for side in (32, 224))
    np.testing.assert_allclose(cv2.resize(large, (32, 32), interpolation=cv2.INTER_AREA), small, atol=4)


@pytest.mark.parametrize("name", ["none", "light", "dmaug_geometry"])
def test_masks_move_with_their_images(name):
    views, moved = configured(name).with_masks(*hands(20, 64), seeded())
    skin = views[..., 2] < (views[..., 2].min(axis=(1, 2), keepdims=True) / 2 + views[:, :1, :1, 2] / 2)
    assert moved.dtype == bool
    assert (skin & moved).sum() / (skin | moved).sum() > 0.98


@pytest.mark.parametrize("name", ["light", "dmaug"])
def test_a_clip_has_one_geometry_light_and_background(name):
    policy = configured(name).model_copy(update={"noise": None} if name == "dmaug" else {})
    images, masks = hands(30)
    clips = np.stack([images] * 3, axis=1)
    np.testing.assert_array_equal(policy(clips, seeded()), np.stack([policy(images, seeded())] * 3, axis=1))
    views, moved = policy.with_masks(images, masks, seeded())
    for given, expected in [(masks, moved), (np.stack([masks] * 3, axis=1), np.stack([moved] * 3, axis=1))]:
        clip_views, clip_masks = policy.with_masks(clips, given, seeded())
        np.testing.assert_array_equal(clip_views, np.stack([views] * 3, axis=1))
        np.testing.assert_array_equal(clip_masks, expected)


def test_each_frame_keeps_its_own_hand():
    images, masks = hands(1)
    clip, clip_masks = np.stack([images, images[:, ::-1]], axis=1), np.stack([masks, masks[:, ::-1]], axis=1)
    views, _ = always("background", "synthesis").with_masks(clip, clip_masks, seeded())
    np.testing.assert_array_equal((views == SKIN).all(axis=-1), clip_masks)


@pytest.mark.parametrize(("option", "changes"), [("composite", {"alpha": [1, 1]}), ("synthesis", {})])
def test_a_new_background_goes_behind_the_hand(option, changes):
    policy = always("background", option, **changes)
    images, _ = hands(10, 64)
    views = policy(images, seeded())
    assert (views[:, 20:40, 20:26] == SKIN).all()
    assert (views[:, :8] != WALL).any(axis=-1).mean() > 0.99
    empty = np.full_like(images, 200)
    np.testing.assert_array_equal(policy(empty, seeded()), empty)


def test_synthesis_writes_text():
    images, _ = hands(1, 64)
    plain, written = (always("background", "synthesis", text_lines=n)(images, seeded()) for n in (0, 5))
    assert 0.02 < (plain != written).any(axis=-1).mean() < 0.6


def test_a_blend_keeps_its_least_share_of_the_photo():
    images = np.full((100, 8, 8, 3), 255, np.uint8)
    policy = always("background", "blend", alpha=[0.6, 1])
    shares = (policy(images, seeded()) - policy(0 * images, seeded())) / 255
    assert (shares.min(), shares.max()) == pytest.approx((0.6, 1), abs=0.02)


def test_a_view_depends_on_its_own_sample_and_the_seed():
    policy, (images, _) = configured("dmaug"), hands(60)
    views = policy(images, seeded())
    assert (views != policy(images, seeded(1))).any()
    among_empty_pictures = images.copy()
    among_empty_pictures[::2] = 0
    np.testing.assert_array_equal(policy(among_empty_pictures, seeded())[1::2], views[1::2])


def test_threads_share_a_policy():
    policy, (images, _) = configured("dmaug"), hands(1)

    def view(seed):
        return policy(images, seeded(seed))

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(view, range(200))), list(map(view, range(200))))


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (20, 48)])
def test_tiny_and_oblong_pictures_keep_their_shape(shape):
    images = seeded().integers(256, size=(100, *shape, 3), dtype=np.uint8)
    views = configured("dmaug")(images, seeded())
    assert (views.shape, views.dtype) == (images.shape, np.uint8)


def test_mistakes_are_named():
    with pytest.raises(ValidationError, match=r"0\.9 is above 0\.6"):
        always("background", "blend", alpha=[0.9, 0.6])
    with pytest.raises(ValidationError, match="less than or equal to 1"):
        always("background", "blend", alpha=[0.9, 2])
    options = always("noise", "gaussian").noise.model_dump()
    options["salt_and_pepper"]["probability"] = 0.5
    with pytest.raises(ValidationError, match=r"add up to 1\.5"):
        DMAug(noise=options)
    with pytest.raises(ValueError, match="do not fit"):
        configured("light").with_masks(IMAGES, np.zeros((10, 16, 12), bool), seeded())


def test_checking_a_policy_imports_no_torch():
    script = "import sys, bench.augment.dmaug; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
