"""`export`: a run's model as ONNX."""

from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from bench.commands.options import add_model
from bench.console import console
from bench.errors import UserError, missing_extra
from bench.predict.model import Model


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench export",
        description="Write the model with its resizing, normalisation, calibration and class names, "
        "after checking that ONNX Runtime gives the same answers.",
    )
    add_model(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.onnx")
    options = parser.parse_args(arguments)
    if options.out.suffix.lower() != ".onnx":
        raise UserError("--out must end in .onnx.")
    if not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
        raise UserError(missing_extra("export", "onnx"))
    model = Model(options.run, fold=options.fold, device="cpu", trust_code=options.trust_code)

    from bench.export.writing import export

    exact, resized = export(model, options.out)
    console.print(
        f"Wrote {options.out}. Its answers differ from the original's by {exact:.0e} at the model's "
        f"own size, and by {resized:.0e} at another."
    )
    return 0
