"""Writes the model files of the latest format to a folder, once: `make_models.py FOLDER`."""

import sys

from cases import FORMAT_2_MODELS

for name, case in FORMAT_2_MODELS.items():
    case.make().save_model(f"{sys.argv[1]}/{name}.model")
