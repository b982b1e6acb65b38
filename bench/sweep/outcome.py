"""What a command would do, and what it did."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bench.atomic import is_free
from bench.console import console
from bench.experiment.job import Job, unfinished_folder
from bench.experiment.plan import Plan
from bench.experiment.record import finished_record
from bench.figures import draw_figures
from bench.sweep.failures import failure_file, forget_failure
from bench.sweep.tickets import News, lock_file


def print_intentions(plan: Plan) -> None:
    jobs = [*plan.prerequisites, *plan.jobs]
    pending = {job.folder for job in (*plan.prerequisites, *plan.pending)}
    verbs = [_intention(job) if job.folder in pending else "reuse" for job in jobs]
    for verb, job in zip(verbs, jobs, strict=True):
        console.print(f"{verb:<7}{job.folder.name}  {job.command}")
    counts = [f"{count} to {verb}" for verb, count in Counter(verbs).items()]
    console.print(f"{', '.join(counts)}, {len(plan.skipped)} skipped. Nothing was run.")


def _intention(job: Job) -> str:
    if job.config.force and job.folder.exists():
        return "repeat"
    if failure_file(job.folder).exists():
        return "retry"
    return "resume" if unfinished_folder(job.folder).exists() else "run"


def _tidy(run_folder: Path) -> None:
    """After a command that was killed just as this run ended."""
    forget_failure(run_folder)
    with suppress(OSError):
        if (lock := lock_file(run_folder)).exists() and is_free(lock):
            lock.unlink()


def summarise(plan: Plan, endings: Mapping[Path, News]) -> int:
    """Print the results from the records on disk, and return the number of jobs that failed."""
    # It loads SciPy, which a config error need not wait for.
    from bench.experiment.summary import print_results

    results, failures, done = [], [], 0
    for job in plan.jobs:
        news, record = endings.get(job.folder), finished_record(job.folder)
        # A forced run that failed leaves the earlier record in place.
        if record and not (news and news.failure):
            _tidy(job.folder)
            results.append((job, record))
            done += bool(news and news.status == "done")
        else:
            cause = news.failure.cause if news and news.failure else "its record is gone"
            failures.append(f"Failed ({cause}): {job.command}")
    print_results(results)
    for line in failures:
        console.print(line, style="red")
    if len(plan.jobs) > 1 or plan.skipped:
        console.print(
            f"{done} done, {len(results) - done} reused, {len(plan.skipped)} skipped, {len(failures)} failed."
        )
    elif len(results) > done:
        console.print("Reused a finished run; force=true repeats it.")
    for folder in dict.fromkeys(job.folder if len(results) == 1 else job.folder.parent for job, _ in results):
        console.print(f"Results: {folder}")
    for folder in {failure_file(job.folder).parent for job in plan.jobs if failure_file(job.folder).exists()}:
        console.print(f"Causes: {folder}. The same line tries those jobs again.")
    for job, _ in results:
        draw_figures(job.folder)  # where an earlier command was stopped before it drew them
    return len(failures)
