"""Answer with scikit-learn-extra's PAM. Run by the Python of .venv-reference:

    kmedoids_oracle.py IN.npz OUT.json

IN holds square distance matrices under any names, and the cluster counts as `ks`.
OUT is {name: {k: {"medoids": [...], "cost": float}}}, with the medoids in ascending order.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn_extra.cluster import KMedoids


def pam(distances: np.ndarray, k: int) -> dict[str, object]:
    model = KMedoids(k, metric="precomputed", method="pam", init="build").fit(distances)
    return {"medoids": sorted(model.medoid_indices_.tolist()), "cost": float(model.inertia_)}


if __name__ == "__main__":
    source, target = sys.argv[1:]
    matrices = dict(np.load(source))
    ks = matrices.pop("ks").tolist()
    answers = {name: {k: pam(matrix, k) for k in ks} for name, matrix in matrices.items()}
    Path(target).write_text(json.dumps(answers))
