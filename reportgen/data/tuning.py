"""Choosing each algorithm's setting by one measure."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reportgen.data.observations import Observations
from reportgen.spec.design import Tuning

Per = Literal["instance", "dataset", "study"]


@dataclass(frozen=True, kw_only=True)
class ChosenSetting:
    """Gives one algorithm's setting on an instance, on a data set or, with neither, everywhere."""

    algorithm: str
    dataset: str | None
    instance: str | None
    setting: str
    mean: float | None  # of the measure that chose it
    tried: int
    faulty: int  # the settings that came last for a failed or missing value
    passed_over: str | None  # the one of those with the best mean, if that beats the chosen one's


@dataclass(frozen=True)
class Tuned:
    per: Per
    chosen: list[ChosenSetting]
    candidates: Observations  # the runs of every setting


def _default_per(data: Observations, by: str) -> Per:
    """A setting that is chosen for each item or fold would be chosen by its outcome."""
    values = data.runs.recorded[by]
    are_items = np.isin(values[~np.isnan(values)], (0, 1)).all() or any(data.facts.cluster)
    are_samples = data.spec.resampled and data.spec.resampled.role == "instance"
    return "dataset" if are_items or are_samples else "instance"


def _merits(runs: pd.DataFrame) -> pd.DataFrame:
    """Gives each setting its mean loss over instances, and counts those on which it is faulty."""
    cells = runs.groupby(["group", "algorithm", "setting", "instance"]).agg(
        loss=("loss", "mean"),
        values=("loss", "count"),
        runs=("loss", "size"),
        failed=("failed", "any"),
    )
    # Further runs of a setting that was chosen already need not record the measure again.
    most = cells.groupby(["algorithm", "instance"])["values"].transform("max")
    lacks_some = (cells["values"] < cells["runs"]) & (cells["values"] < most)
    cells["sound"] = ~(cells["failed"] | lacks_some) & (cells["values"] > 0)
    settings = cells.groupby(["group", "algorithm", "setting"]).agg(
        loss=("loss", "mean"), sound=("sound", "sum")
    )
    instances = runs.groupby(["group", "algorithm"])["instance"].nunique().rename("instances")
    settings = settings.join(instances).reset_index()
    return settings.assign(faults=settings["instances"] - settings["sound"])


def _choose(data: Observations, by: str, per: Per) -> tuple[pd.DataFrame, np.ndarray]:
    """Returns the best setting of each group and algorithm, and a mask of the runs that have it."""
    assert data.runs.setting is not None
    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    groups = {"instance": instance, "dataset": data.runs.datasets.codes[instance], "study": 0}
    losses, events = data.run_scores(by).losses, data.events(by)
    runs = pd.DataFrame(
        {
            "instance": instance,
            "group": groups[per],
            "algorithm": algorithm,
            "setting": data.runs.setting.codes,
            "loss": np.where(np.isinf(losses), np.nan, losses),
            "failed": events.charged | events.valueless,
        }
    )
    keys = ["group", "algorithm"]
    ranked = _merits(runs).sort_values([*keys, "faults", "loss", "setting"])
    counts = ranked.groupby(keys).agg(tried=("faults", "size"), faulty=("faults", np.count_nonzero))
    by_mean = ranked.sort_values("loss", kind="stable").drop_duplicates(keys).set_index(keys)
    best = ranked.drop_duplicates(keys).join(counts, on=keys)
    best = best.join(by_mean[["setting", "loss"]].add_prefix("least_"), on=keys)
    wanted = runs[keys].merge(best, on=keys, how="left")["setting"]
    return best, (wanted == runs["setting"]).to_numpy()


def tune(data: Observations, tuning: Tuning) -> Observations:
    """Returns the study with only the runs of the chosen settings."""
    assert data.runs.setting is not None
    per = tuning.per or _default_per(data, tuning.by)
    best, kept = _choose(data, tuning.by, per)
    sign, names = data.spec.measures[tuning.by].sign, data.runs.setting.names

    def dataset_of(group: int) -> str | None:
        if per == "study":
            return None
        return data.datasets[group if per == "dataset" else data.runs.datasets.codes[group]]

    chosen = [
        ChosenSetting(
            algorithm=data.algorithms[row["algorithm"]],
            dataset=dataset_of(row["group"]),
            instance=data.instances[row["group"]] if per == "instance" else None,
            setting=names[row["setting"]],
            mean=None if np.isnan(row["loss"]) else sign * row["loss"] + 0.0,
            tried=row["tried"],
            faulty=row["faulty"],
            passed_over=names[row["least_setting"]] if row["least_loss"] < row["loss"] else None,
        )
        for row in best.to_dict("records")
    ]
    instances = np.unique(data.runs.cell[kept] // len(data.algorithms))
    runs = data.as_read.take(instances, kept)
    return Observations(data.spec, runs, data.facts.take(instances), Tuned(per, chosen, data))
