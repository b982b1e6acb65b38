"""Each equation against values worked by hand."""

import math

import pytest
import torch
from torch import nn

from bench.experiment.compose import Composer
from bench.networks.gamnet import GamNet, GestureAnalysisModule
from bench.networks.settings import GamSettings
from bench.networks.trunk import Trunk

X = torch.tensor([[4.0, 1.0, 3.0, 0.0]])  # sum 8, mean 2, first quartile 0.75
D = torch.tensor([[1.0, -2.0, 0.0, 5.0]])
E = torch.tensor([[1.0, -3.0, 2.0, 2.0]])  # sum 2, sum of squares 18
# With β = π/2 the sines of X are 0, 1, −1, 0; with π/6 they are √3/2, 1/2, 1, 0.
SINES = 1.5 + math.sqrt(3) / 2
GREEK = {"alpha": 2, "beta": math.pi / 6, "gamma": 0.25, "delta": math.log(3) / 2, "sigma": 0, "theta": 0.5}


def network_settings(model):
    return Composer().config([f"model={model}"]).model.arguments["network"]


def module(model, **changes):
    return GestureAnalysisModule(GamSettings(**{**network_settings(model)["gam"], **GREEK, **changes}))


def assert_equals(actual, expected):
    torch.testing.assert_close(actual, torch.tensor([expected], dtype=torch.float32))


@pytest.mark.parametrize("model", ["gamnet", "gamnet_literal"])
def test_equations_15_and_16(model):
    assert_equals(module(model).gam1(X, D), [4.25, -1.75, 2.25, 4.25])


def test_equations_17_and_18():
    # As printed the exponent is 0.25 · 8 · ln(3)/2 = ln 3, so the sigmoid is 3/4.
    assert_equals(module("gamnet_literal").gam2(X, D), [d + 2 * SINES * 0.75 for d in (1, -2, 0, 5)])
    gate = 1 / (1 + 3**-0.25)
    assert_equals(module("gamnet").gam2(X, D), [d + 2 * SINES / 4 * gate for d in (1, -2, 0, 5)])


def test_equation_19():
    assert_equals(module("gamnet_literal").gam3(X, D), [7, 10, 8, 3])
    assert_equals(module("gamnet").gam3(X, D), [1, 4, 2, -3])


def test_equation_20():
    torch.manual_seed(0)
    gam3 = torch.full((200, 200), 3.0)
    for noisy in (module("gamnet", sigma=0.5), module("gamnet_literal", sigma=0.5).eval()):
        values = noisy.noisy(gam3)
        assert values.mean() == pytest.approx(3, abs=0.01)
        assert values.std() == pytest.approx(0.5, abs=0.01)
    assert torch.equal(module("gamnet", sigma=0.5).eval().noisy(gam3), gam3)


def test_equation_21():
    noisy = torch.tensor([[1.0, 4.0, 2.0, -3.0]])
    assert_equals(module("gamnet_literal").gam4(noisy), [0.25, 1, 0.5, -0.75])
    assert_equals(module("gamnet").gam4(noisy), [0.1, 0.4, 0.2, -0.3])


def test_equation_22():
    assert_equals(module("gamnet_literal").gam5(E), [2])
    assert_equals(module("gamnet_literal", energy="sum_of_squares").gam5(E), [9])
    assert_equals(module("gamnet").gam5(E), [2.25])


def test_equation_23():
    gam1, gam3 = [4.25, -1.75, 2.25, 4.25], [7, 10, 8, 3]
    expected = [
        a + (d + 1.5 * SINES) + c + c / 28 + 2 for a, d, c in zip(gam1, (1, -2, 0, 5), gam3, strict=True)
    ]
    assert_equals(module("gamnet_literal")(X, D, E), expected)


@pytest.mark.parametrize("model", ["gamnet", "gamnet_literal"])
def test_a_sample_does_not_depend_on_its_batch(model):
    torch.manual_seed(0)
    x, d, e = torch.rand(3, 5, 4)
    torch.testing.assert_close(module(model)(x, d, e)[2:3], module(model)(x[2:3], d[2:3], e[2:3]))


def test_pooling_first_equals_the_papers_order():
    torch.manual_seed(0)
    trunk, images = Trunk([4, 8], 20), torch.rand(2, 3, 20, 20)
    maps = (images - 0.5) * 4
    for convolution in (layer for layer in trunk.stages if isinstance(layer, nn.Conv2d)):
        maps = nn.functional.max_pool2d(convolution(maps).relu(), 2)
    torch.testing.assert_close(trunk(images), maps.permute(0, 2, 3, 1).flatten(1))


def test_every_weight_gets_a_gradient():
    torch.manual_seed(0)
    settings = {key: value for key, value in network_settings("gamnet").items() if key != "_target_"}
    network = GamNet(10, 32, **settings)
    network(torch.rand(4, 3, 32, 32)).square().sum().backward()
    assert [name for name, weight in network.named_parameters() if not weight.grad.any()] == []


@pytest.mark.parametrize("number", range(1, 6))
def test_each_term_can_be_left_out(number):
    whole = module("gamnet")
    gam3 = whole.gam3(X, D)
    terms = [whole.gam1(X, D), whole.gam2(X, D), gam3, whole.gam4(gam3), whole.gam5(E)]
    torch.testing.assert_close(module("gamnet", without=number)(X, D, E), whole(X, D, E) - terms[number - 1])


@pytest.mark.parametrize(
    ("scheme", "variance"),
    [
        ("torch", 1 / 3 / 576),
        ("glorot_uniform", 2 / (576 + 1152)),
        ("he_normal", 2 / 576),
        ("orthogonal", 1 / 576),
    ],
)
def test_the_initialisation_is_a_config_value(scheme, variance):
    torch.manual_seed(0)
    settings = network_settings("gamnet") | {"init": scheme}
    del settings["_target_"]
    third_convolution = GamNet(10, 32, **settings).trunk.stages[6]  # 64 · 9 inputs, 128 · 9 outputs
    assert third_convolution.weight.var().item() == pytest.approx(variance, rel=0.03)
