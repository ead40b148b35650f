"""Rerun the thesis's experiments, and write a CSV and an HTML report."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from tqdm import tqdm

from pumgnn.cli.options import add_setting, fetch_missing, positive_integer
from pumgnn.errors import PumgnnError
from pumgnn.experiments import plans
from pumgnn.settings import run_key

if TYPE_CHECKING:
    from pumgnn.experiments.runner import Call
    from pumgnn.experiments.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join([*plans.PLANS_BY_QUESTION, *plans.PLANS])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{names}. Default: all.")
    parser.add_argument("--seeds", type=positive_integer, help="Seeds 0 to N − 1. Default: 5.")
    parser.add_argument("--out", type=Path, default=Path("results"), help="Default: results.")
    add_setting(parser, "dataset", nargs="+", default=None, help="Default: the thesis's three.")
    add_setting(parser, "epochs")
    parser.add_argument(
        "--quick", action="store_true", help="The thesis's experiments on Cora, with 2 seeds."
    )
    parser.add_argument("--workers", type=positive_integer, help="Default: one for each core.")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")


def run(options: argparse.Namespace) -> int:
    from pumgnn.experiments.report import write_report
    from pumgnn.experiments.store import Store

    quick_names = [*plans.PLANS_BY_QUESTION, "ablation"] if options.quick else []
    names = plans.expand(options.names or quick_names)
    datasets = options.dataset or (["cora"] if options.quick else plans.THESIS_DATASETS)
    fetch_missing(datasets)
    options.out.mkdir(parents=True, exist_ok=True)
    store = Store(options.out)
    try:
        with FileLock(options.out / ".lock", timeout=0):
            failures = _carry_out(_missing_calls(store, names, datasets, options), store, options)
            report = write_report(options.out, options.epochs)
    except Timeout as error:
        raise PumgnnError(f"Another sweep is writing to {options.out}.") from error
    except KeyboardInterrupt:
        print("Finished runs are saved. The same command resumes.", file=sys.stderr)
        raise
    print(f"Wrote {store.runs_path} and {report}.")
    if failures:
        print(f"{failures} failed. The same command tries those again.", file=sys.stderr)
    return 1 if failures else 0


def _missing_calls(
    store: "Store", names: Sequence[str], datasets: Sequence[str], options: argparse.Namespace
) -> list["Call"]:
    from pumgnn.experiments.runner import MEASURE, TSNE_MAP

    plan = [settings for name in names for settings in plans.PLANS[name]]
    seeds = range(options.seeds or (2 if options.quick else 5))
    runs = plans.runs_for(plan, datasets, seeds, epochs=options.epochs)
    map_plan = plans.PLANS["fig-5.3"] if "fig-5.3" in names else []
    maps = plans.runs_for(map_plan, datasets, [0], epochs=options.epochs)
    done, drawn = {row["run"] for row in store.rows()}, store.maps()
    return [(TSNE_MAP, settings) for settings in maps if run_key(settings) not in drawn] + [
        (MEASURE, settings) for settings in runs if run_key(settings) not in done
    ]


def _carry_out(calls: list["Call"], store: "Store", options: argparse.Namespace) -> int:
    from joblib import cpu_count

    from pumgnn.experiments.runner import MEASURE, run_locally, run_on_cluster

    if options.scheduler:
        outcomes = run_on_cluster(calls, options.scheduler)
    else:
        outcomes = run_locally(calls, options.workers or cpu_count())
    failures = 0
    with closing(outcomes):
        for outcome in tqdm(outcomes, total=len(calls), unit="run", smoothing=0):
            target, settings = outcome.call
            if outcome.error:
                failures += 1
                tqdm.write(f"Failed: {run_key(settings)}: {outcome.error}", file=sys.stderr)
            elif target == MEASURE:
                store.append(outcome.result)
            else:
                store.add_map(run_key(settings), outcome.result)
    return failures
