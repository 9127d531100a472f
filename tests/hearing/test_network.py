import os
import signal

import numpy as np

from narrator.hearing import network
from narrator.hearing.convert import converted
from narrator.hearing.recogniser import QUICK_MODEL


def test_a_crash_of_ctranslate2_changes_no_answer():
    model = network.Network(converted(QUICK_MODEL))
    features = np.random.default_rng(0).random((1, 80, 100), np.float32)
    before = model.encode(features)
    os.kill(network._process.call(os.getpid), signal.SIGSEGV)
    np.testing.assert_allclose(model.encode(features), before, atol=1e-4)
