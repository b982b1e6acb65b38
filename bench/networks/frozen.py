"""Freeze all but a network's last layers, and cut it where the frozen part ends."""

import math
from dataclasses import dataclass
from typing import Any

import timm
import torch
from torch import Tensor, fx, nn

EXAMPLE_BATCH = 5
"""A length that is unlikely to lead a tensor's shape by chance."""


class UncuttableError(Exception):
    """The code that the cut passes through cannot be traced."""


def freeze(network: nn.Module, trained_layers: int, head: nn.Module) -> None:
    """Only `head`, and the last `trained_layers` layers that hold weights before it, go on learning."""
    in_head = set(head.modules())
    layers = [
        layer for layer in network.modules() if layer not in in_head and list(layer.parameters(recurse=False))
    ]
    for layer in layers[: max(0, len(layers) - trained_layers)]:
        for weight in layer.parameters(recurse=False):
            weight.requires_grad_(False)


def is_frozen(module: nn.Module) -> bool:
    return {weight.requires_grad for weight in module.parameters()} == {False}


@dataclass(frozen=True)
class Slot:
    """One of the tensors that cross the cut: its shape for one sample, as it lies in memory."""

    shape: tuple[int, ...]
    channels_last: bool


class Prefix(nn.Module):
    def __init__(self, graph: fx.GraphModule, slots: list[Slot]) -> None:
        super().__init__()
        self.graph, self.slots = graph, slots
        self.width = sum(math.prod(slot.shape) for slot in slots)

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) → (B, width): all that the rest of the network needs."""
        parts = zip(self.graph(images), self.slots, strict=True)
        return torch.cat([(x.movedim(1, -1) if slot.channels_last else x).flatten(1) for x, slot in parts], 1)


class Suffix(nn.Module):
    def __init__(self, graph: fx.GraphModule, slots: list[Slot]) -> None:
        super().__init__()
        self.graph, self.slots = graph, slots

    def forward(self, features: Tensor) -> Tensor:
        """(B, width) → (B, classes)."""
        tensors = []
        for flat, slot in zip(
            features.split([math.prod(s.shape) for s in self.slots], 1), self.slots, strict=True
        ):
            tensor = flat.unflatten(1, slot.shape).clone(memory_format=torch.contiguous_format)
            tensors.append(tensor.movedim(-1, 1) if slot.channels_last else tensor)
        logits: Tensor = self.graph(*tensors)
        return logits


def cut(network: nn.Module, example: Tensor) -> tuple[Prefix, Suffix]:
    """Two modules that share the network's layers, and give its result when run in turn.

    `example` is one (3, S, S) image. A cut inside a block also carries the shortcuts that pass it.
    """
    was_training = network.training
    try:
        traced, values = _trace(network.eval(), example)
    except Exception as error:  # a traced value fails in whatever way the code that meets it does
        raise UncuttableError from error
    finally:
        network.train(was_training)

    nodes = list(traced.graph.nodes)
    fixed = _fixed_nodes(traced)
    storable = {node for node in fixed if _is_one_a_sample(values[node])}
    needed = {nodes[-1]}
    for node in reversed(nodes):
        if node in needed and node not in storable:
            needed.update(node.all_input_nodes)
    crossing = [node for node in nodes if node in needed and node in storable]

    before, after = fx.Graph(), fx.Graph()
    copies: dict[fx.Node, fx.Node] = {}
    before.graph_copy(traced.graph, copies)
    before.output(tuple(copies[node] for node in crossing))
    prefix = fx.GraphModule(traced, before)
    prefix.graph.eliminate_dead_code()
    prefix.delete_all_unused_submodules()
    prefix.recompile()
    copies = {node: after.placeholder(f"frozen_{number}") for number, node in enumerate(crossing)}
    for node in nodes:
        if node in needed and node not in copies:
            copies[node] = after.node_copy(node, copies.__getitem__)
    slots = [_slot(values[node]) for node in crossing]
    return Prefix(prefix, slots), Suffix(fx.GraphModule(traced, after), slots)


def _trace(network: nn.Module, example: Tensor) -> tuple[fx.GraphModule, dict[fx.Node, Any]]:
    """The network's graph, and each node's value for a batch of the example."""
    tracer = _Tracer(autowrap_functions=tuple(timm.layers.get_notrace_functions()))
    interpreter = fx.Interpreter(traced := fx.GraphModule(network, tracer.trace(network)), False)
    with torch.no_grad():
        interpreter.run(example.expand(EXAMPLE_BATCH, -1, -1, -1).to(memory_format=torch.channels_last))
    return traced, interpreter.env


class _Tracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        """Only modules that the cut passes through are opened, so the rest need not be traceable."""
        return len({weight.requires_grad for weight in m.parameters()}) < 2


def _fixed_nodes(traced: fx.GraphModule) -> set[fx.Node]:
    """Those that depend on the image, and on nothing that training changes or draws at random."""
    trained = {name for name, weight in traced.named_parameters() if weight.requires_grad}
    from_image, varying = set[fx.Node](), set[fx.Node]()
    for node in traced.graph.nodes:
        if node.op == "call_module":
            module = traced.get_submodule(node.target)
            drops = any(getattr(part, "p", 0) or getattr(part, "drop_prob", 0) for part in module.modules())
            varies = not is_frozen(module) and (drops or bool(list(module.parameters())))
        else:
            varies = node.op == "output" or (node.op == "get_attr" and node.target in trained)
        if varies or varying.intersection(node.all_input_nodes):
            varying.add(node)
        if node.op == "placeholder" or from_image.intersection(node.all_input_nodes):
            from_image.add(node)
    return from_image - varying


def _is_one_a_sample(value: object) -> bool:
    return (
        isinstance(value, Tensor) and value.is_floating_point() and value.shape[:-1][:1] == (EXAMPLE_BATCH,)
    )


def _slot(value: Tensor) -> Slot:
    channels_last = value.is_contiguous(memory_format=torch.channels_last)
    return Slot(tuple((value.movedim(1, -1) if channels_last else value).shape[1:]), channels_last)
