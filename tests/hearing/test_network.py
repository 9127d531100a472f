import os
import signal
import tomllib
from pathlib import Path

import numpy as np

from narrator.hearing import network
from narrator.hearing.convert import converted, tuning_file
from narrator.hearing.recogniser import CAREFUL_MODEL, QUICK_MODEL


def test_a_crash_of_ctranslate2_changes_no_answer():
    model = network.Network(converted(QUICK_MODEL))
    features = np.random.default_rng(0).random((1, 80, 100), np.float32)
    before = model.encode(features)
    os.kill(network._process.call(os.getpid), signal.SIGSEGV)
    np.testing.assert_allclose(model.encode(features), before, atol=1e-4)


def test_each_models_tuning_goes_into_the_wheel():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    packed = project["tool"]["setuptools"]["package-data"]["*"]
    for file in map(tuning_file, (QUICK_MODEL, CAREFUL_MODEL)):
        assert file.is_file() and any(map(file.match, packed))
