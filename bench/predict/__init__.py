"""Use a finished run's model: `load(run_folder).predict("photo.jpg")`."""

from pathlib import Path

from bench.methods.settings import Device
from bench.predict.model import Model, Result

__all__ = ["Model", "Result", "load"]


def load(
    run: Path | str,
    *,
    fold: int | None = None,
    action: str | None = None,
    device: Device = "auto",
    trust_code: bool = False,
) -> Model:
    model = Model(run, fold=fold, action=action, device=device, trust_code=trust_code)
    model.open()
    return model
