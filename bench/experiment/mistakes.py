"""Messages for mistakes in a config. Each names the nearest valid key or value."""

import re
from collections.abc import Collection, Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bench.commands import TOOLS
from bench.errors import did_you_mean, missing_extra

LAUNCHER_EXTRAS = {"joblib": "joblib", "ray": "ray", "submitit_local": "slurm", "submitit_slurm": "slurm"}


def unparsable(argument: str) -> str:
    if "=" not in argument:
        return f"'{argument}' is neither a tool nor key=value. {did_you_mean(argument, TOOLS)}"
    return f"Cannot parse '{argument}'. Quote a value that has spaces or brackets: \"key='a (b)'\"."


def unknown_option(group: str, value: str, options: Collection[str]) -> str:
    if group == "hydra/launcher" and value in LAUNCHER_EXTRAS:
        return missing_extra(f"{group}={value}", LAUNCHER_EXTRAS[value])
    listed = ", ".join(options) or "none"
    return f"There is no {group}={value}. {did_you_mean(value, options)}\nOptions: {listed}"


def unknown_key(key: str, valid: Collection[str]) -> str:
    # A right name at the wrong depth, such as `lr`, is nearer than any respelling.
    same_name = [other for other in valid if other.rpartition(".")[2] == key.rpartition(".")[2]]
    return f"There is no key '{key}'. {did_you_mean(key, _default_budget_first(same_name) or valid)}"


def invalid_values(error: ValidationError) -> str:
    return "\n".join(_invalid_value(problem) for problem in error.errors())


def dotted_keys(tree: object, prefix: str = "") -> Iterator[str]:
    if isinstance(tree, dict):
        for key, child in tree.items():
            yield f"{prefix}{key}"
            yield from dotted_keys(child, f"{prefix}{key}.")


def _default_budget_first(keys: list[str]) -> list[str]:
    return [key for key in keys if ".quick." in key] or keys


def _invalid_value(problem: ErrorDetails) -> str:
    key = ".".join(map(str, problem["loc"]))
    value, limits = problem["input"], problem.get("ctx", {})
    match problem["type"]:
        case "greater_than_equal" | "less_than_equal":
            [limit] = limits.values()
            return f"{key}={value} is out of range. The nearest valid value is {limit}."
        case "literal_error":
            options = re.findall(r"'([^']*)'", limits["expected"])
            return f"{key}={value} is not one of {limits['expected']}. {did_you_mean(str(value), options)}"
        case "value_error":
            return f"{key}: {limits['error']}" if key else str(limits["error"])
        case "missing":
            return f"{key} is missing."
        case _:
            return f"{key}={value}: {problem['msg']}."
