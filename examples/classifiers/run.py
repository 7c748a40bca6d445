"""Bootstrap five classifiers on scikit-learn's bundled data sets; write results.csv."""

import csv
import time
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

SAMPLES = 40
CLASSIFIERS = {
    "logistic": lambda seed: LogisticRegression(max_iter=2000),
    "naive Bayes": lambda seed: GaussianNB(),
    "5-NN": lambda seed: KNeighborsClassifier(5),
    "tree": lambda seed: DecisionTreeClassifier(random_state=seed),
    "forest": lambda seed: RandomForestClassifier(50, random_state=seed),
}


def load() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    features, progression = datasets.load_diabetes(return_X_y=True)
    return {
        "iris": datasets.load_iris(return_X_y=True),
        "wine": datasets.load_wine(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "digits": datasets.load_digits(return_X_y=True),
        "diabetes": (features, progression > np.median(progression)),
    }


def main() -> None:
    with Path(__file__).with_name("results.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["dataset", "instance", "algorithm", "error", "time"])
        for name, (features, classes) in load().items():
            for sample in range(1, SAMPLES + 1):
                train = np.random.default_rng(sample).integers(len(classes), size=len(classes))
                test = np.setdiff1d(np.arange(len(classes)), train)
                for algorithm, make in CLASSIFIERS.items():
                    model = make_pipeline(StandardScaler(), make(sample))
                    start = time.perf_counter()
                    model.fit(features[train], classes[train])
                    error = np.mean(model.predict(features[test]) != classes[test])
                    milliseconds = 1000 * (time.perf_counter() - start)
                    writer.writerow(
                        [name, sample, algorithm, f"{error:.6f}", f"{milliseconds:.4g}"]
                    )


if __name__ == "__main__":
    main()
