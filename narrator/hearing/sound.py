"""The form in which hearing takes its audio."""

import numpy as np
from numpy.typing import NDArray

HEARING_RATE = 16_000
# Mono, at HEARING_RATE, from -1 to 1.
Sound = NDArray[np.float32]
