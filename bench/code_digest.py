"""A digest of the code that some modules use, found without importing them."""

import ast
import site
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec, resolve_name
from pathlib import Path

from bench.digest import files_digest, value_digest
from bench.errors import UserError

NUMERICAL_LIBRARIES = (
    "av",
    "lightning",
    "numba",
    "numpy",
    "opencv-python-headless",
    "optuna",
    "pillow",
    "scikit-learn",
    "scipy",
    "segmentation-models-pytorch",
    "timm",
    "torch",
    "torchmetrics",
    "torchvision",
    "xgboost",
    "xgboost-cpu",
)


def code_digest(targets: Iterable[str]) -> str:
    """Cover the named modules or objects, and all that they import from bench or from a user's files.

    An installed library counts by its files if a target lies in it, and else by its version.
    """
    pending = set(targets)
    digests = {}
    for package in {target.partition(".")[0] for target in pending}:
        spec = _top_level_spec(package)
        if spec is None:
            raise UserError(
                f"A _target_ names '{package}', but there is no such module. "
                "Put its file in the current folder, in the --config-dir folder or on PYTHONPATH."
            )
        if _is_library(spec):
            digests[package] = _library_digest(spec)
    while pending:
        for module, path in _own_modules_along(pending.pop()):
            if module not in digests:
                source = path.read_bytes().replace(b"\r\n", b"\n")
                digests[module] = value_digest(source.hex())
                pending.update(_imported_names(source, module, path))
    return value_digest([digests, library_versions()])


@cache
def library_versions() -> dict[str, str]:
    versions = {}
    for library in NUMERICAL_LIBRARIES:
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            versions[library] = "absent"
    return versions


def _top_level_spec(package: str) -> ModuleSpec | None:
    return find_spec(package) if package.isidentifier() and package != "__main__" else None


def _is_library(spec: ModuleSpec) -> bool:
    if spec.name == "bench":
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    library_folders = [*site.getsitepackages(), site.getusersitepackages()]
    return spec.name in sys.stdlib_module_names or all(
        any(Path(place).is_relative_to(folder) for folder in library_folders) for place in places
    )


def _library_digest(spec: ModuleSpec) -> str:
    if spec.submodule_search_locations:
        root = Path(next(iter(spec.submodule_search_locations)))
        return files_digest(root, (path.relative_to(root).as_posix() for path in root.rglob("*.py")))
    path = Path(spec.origin or "")
    return files_digest(path.parent, [path.name] if spec.has_location else [])


@cache
def _own_modules_along(name: str) -> list[tuple[str, Path]]:
    """The source files that importing `a.b.c` runs: those of `a`, `a.b` and `a.b.c`, if modules."""
    module, *children = name.split(".")
    spec = _top_level_spec(module)
    if spec is None or _is_library(spec):
        return []
    found = []
    while spec is not None:
        if spec.origin and spec.origin.endswith(".py"):
            found.append((module, Path(spec.origin)))
        if not children or not spec.submodule_search_locations:
            break
        child = children.pop(0)
        module = f"{module}.{child}"
        spec = PathFinder.find_spec(child, list(spec.submodule_search_locations))
    return found


@cache
def _imported_names(source: bytes, module: str, path: Path) -> frozenset[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}") from error
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    return frozenset(name for node in ast.walk(tree) for name in _names_in(node, package))


def _names_in(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
        parent = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{parent}.{alias.name}" for alias in node.names)
