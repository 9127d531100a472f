"""Runs native code in a child process, so that its crash, exit or hang costs one call and not the game."""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple, cast

from narrator.errors import NarratorError
from narrator.language import text

Args = TypeVarTuple("Args")
T = TypeVar("T")


class IsolatedError(NarratorError):
    """The work failed in a way that it did not foresee."""


class Isolated:
    """A child process that runs one call at a time. It starts at the first call, and again if it dies.

    Functions are sent by name, so they keep any state in their module, as with `functools.cache`.
    """

    def __init__(self, subject: str, patience: float, variables: Mapping[str, str] | None = None) -> None:
        """`subject` begins an error's sentence. A call that is silent for `patience` seconds has hung.

        `variables` are added to the child's environment.
        """
        self._variables = variables or {}
        self._subject, self._patience = subject, patience
        self._child: _Child | None = None
        self._closed = False
        self._calling = threading.Lock()
        self._starting = threading.Lock()

    def call(self, function: Callable[[*Args], T], *args: *Args) -> T:
        return cast(T, self._run(function, args, lambda step: None))

    def follow(
        self, on_step: Callable[[T], object], generator: Callable[[*Args], Iterator[T]], *args: *Args
    ) -> None:
        """Runs the generator to its end, and passes all that it yields to `on_step`."""
        self._run(generator, args, on_step)

    def close(self) -> None:
        """A call under way fails at once, as do any later ones."""
        with self._starting:
            self._closed = True
            if self._child:
                self._child.process.kill()

    def _run(self, function: object, args: object, on_step: Callable[[Any], object]) -> object:
        request = pickle.dumps((function, args, self._patience), pickle.HIGHEST_PROTOCOL)
        with self._calling:
            kind, value = self._attempt(request, on_step)
            if kind == "died":
                kind, value = self._attempt(request, on_step)
        if kind == "returned":
            return value
        if kind == "raised":
            raise value
        raise IsolatedError(text(f"laptop.isolation.{kind}", subject=self._subject, reason=value))

    def _attempt(self, request: bytes, on_step: Callable[[Any], object]) -> tuple[str, Any]:
        with self._starting:
            if self._closed:
                return "closed", None
            try:
                child = self._child = self._child or _Child(self._variables)
            except OSError as error:
                return "failed", error
        try:
            return child.ask(request, on_step)
        except BaseException as error:
            # After an interruption too, since the answer would be taken for the next call's.
            self._child = None
            status = child.end()
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                return "died", status
            raise


class _Child:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **variables},
            # These two keep Ctrl-C, which is narrator's to handle, from the child.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.end = weakref.finalize(self, _end, self.process)

    def ask(self, request: bytes, on_step: Callable[[Any], object]) -> tuple[str, Any]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(request)
        self.process.stdin.flush()
        while True:
            kind, value = pickle.load(self.process.stdout)
            if kind != "yielded":
                return kind, value
            on_step(value)


def _end(process: "subprocess.Popen[bytes]") -> int:
    with suppress(OSError), process:
        process.kill()
    return process.wait()


def serve() -> None:
    """The child's side. It ends with an error when the parent has gone, however that went."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # This keeps whatever a library prints out of the pipe.
    while True:
        function, args, patience = pickle.load(sys.stdin.buffer)
        # This timer needs no GIL, which the code that hangs may be holding.
        faulthandler.dump_traceback_later(patience, exit=True)
        for reply in _replies(function, args):
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
            if reply[0] == "yielded":
                faulthandler.dump_traceback_later(patience, exit=True)
        faulthandler.cancel_dump_traceback_later()


def _replies(function: Callable[..., object], args: tuple[object, ...]) -> Iterator[tuple[str, object]]:
    try:
        result = function(*args)
        if isinstance(result, Generator):
            yield from (("yielded", step) for step in result)
            result = None
        yield "returned", result
    except NarratorError as error:
        yield "raised", error
    except Exception as error:
        # A library's own error goes as text, since unpickling it would load that library in the parent.
        yield "no_runtime" if "DLL load failed" in str(error) else "failed", str(error) or repr(error)
