"""A user's program, for mypy: it must accept all but the marked lines, and refuse those."""

import ordinate
from ordinate import Correction, LabelledDistances, Metric, pcaa  # type: ignore[attr-defined] # noqa: F401


def draw(distances: LabelledDistances, metric: Metric, correction: Correction) -> str:
    fit = ordinate.pcoa(distances, 2, correction=correction)
    ordinate.pairwise_distances(fit.transform(distances.values), metric)
    ordinate.pairwise_distances(fit.coordinates, "euclidian")  # type: ignore[arg-type]
    ordinate.sklearn.PCA(2)
    return ordinate.plot.individuals(fit).get_xlabel()


draw(ordinate.read_distances("examples/eurodist.csv"), "gower", "lingoes")
