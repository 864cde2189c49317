"""Writes a model file of each kind to a folder, once for each format: `make_models.py FOLDER`."""

import sys

from cases import MODEL_CASES

for name, case in MODEL_CASES.items():
    case.make().save_model(f"{sys.argv[1]}/{name}.model")
