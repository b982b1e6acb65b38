"""Export a model, and keep the file only if ONNX Runtime gives the original's answers."""

import json
import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from bench.atomic import atomic_file
from bench.data.hand import photograph
from bench.data.images import resized
from bench.data.inputs import Inputs
from bench.errors import UserError
from bench.experiment.record import EXHIBITS_FILE
from bench.export.graphs import Whole
from bench.predict.model import Model, Picture

PICTURES_CHECKED = 8
EXACT_TOLERANCE = 1e-3
RESIZED_TOLERANCE = 0.05
"""OpenCV's resizing rounds some pixels the other way, which can tip one of a forest's decisions."""
OTHER_SIZE = (301, 263)


def export(model: Model, out: Path) -> tuple[float, float]:
    """Returns how far its answers are from the original's: at the model's own size, and at another."""
    whole = Whole(model.open(), [fit.calibration for fit in model.fits]).eval()
    output, any_size = "masks" if model.kind == "mask" else "probabilities", torch.export.Dim.DYNAMIC
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                whole.to(memory_format=torch.contiguous_format),
                (torch.zeros(2, *OTHER_SIZE, 3, dtype=torch.uint8),),
                input_names=["images"],
                output_names=[output],
                dynamic_shapes=[dict.fromkeys(range(3), any_size)],
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise UserError(f"PyTorch cannot export this network: {error.__cause__ or error}") from error
    assert program is not None
    program.rename_axes({program.model.graph.inputs[0].shape[at]: name for at, name in enumerate("NHW")})  # type: ignore[index, misc]
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # they hold paths on this machine
    program.model.metadata_props.update(
        classes=json.dumps(model.classes, ensure_ascii=False),
        input="(N, H, W, 3) uint8 RGB, upright, of any size",
        run=model.record.id,
    )
    content = program.model_proto.SerializeToString()
    differences = _checked(model, content)
    with atomic_file(out) as file:
        file.write(content)
    return differences


def _checked(model: Model, content: bytes) -> tuple[float, float]:
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])

    def difference(pictures: Sequence[Picture]) -> float:
        """For each picture the largest, and then the median: a tie in one tree is no fault."""
        [answers] = session.run(None, {"images": np.stack(pictures)})
        originals: list[NDArray[Any]] = list(model.scores(Inputs.of(pictures)))
        if model.kind == "mask":
            originals = [cv2.resize(matte, pictures[0].shape[1::-1]) for matte in originals]
        return float(np.median(np.abs(answers - originals).reshape(len(pictures), -1).max(axis=1)))

    pictures, size = _pictures(model), model.setup.required_sizes().image_size
    exact = difference([resized(picture, size) for picture in pictures])
    other = difference([np.asarray(cv2.resize(picture, OTHER_SIZE), np.uint8) for picture in pictures])
    squeezes = model.setup.required_sizes().image_height is not None
    if not (exact <= (RESIZED_TOLERANCE if squeezes else EXACT_TOLERANCE) and other <= RESIZED_TOLERANCE):
        raise UserError(
            "Nothing was written: the exported model's answers differ from the original's by "
            f"{max(exact, other):.3g}. A network that adds noise at test time does that."
        )
    return exact, other


def _pictures(model: Model) -> list[Picture]:
    """Some that the run trained on, mirrored so that they are new to it; or else rendered hands."""
    path = model.folder / EXHIBITS_FILE
    own = list(np.load(path).get("trained_on", [])) if path.is_file() else []
    return [picture[:, ::-1].copy() for picture in own[:PICTURES_CHECKED]] or [
        photograph("Alapadma", performer, take=0, seed=0, size=128).image
        for performer in range(PICTURES_CHECKED)
    ]
