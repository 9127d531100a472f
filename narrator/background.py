"""The one executor for slow work that neither the page nor the game should wait for."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)
# Jobs mostly wait for a child process, so their number need not follow the cores'.
_executor = ThreadPoolExecutor(max_workers=16, thread_name_prefix="background")


def start(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Python waits for a job before it exits, so each must end by itself, or when its owner is closed.

    Once Python has begun to exit, a new job is cancelled.
    """
    try:
        future = _executor.submit(job, *args, **kwargs)
    except RuntimeError:
        future = Future()
        future.cancel()
    future.add_done_callback(_log_failure)
    return future


def _log_failure(future: Future[T]) -> None:
    if not future.cancelled() and (error := future.exception()):
        log.error("A background job failed", exc_info=error)
