"""Plays saved games in child processes, and kills each with SIGKILL at a random moment.

Run as a program, since forking is only safe with no other threads. Prints one JSON line a kill.
"""

import json
import os
import signal
import sys
import time
import traceback
from itertools import count, product
from random import Random

from narrator.engine.rules import Mode
from narrator.storage import journal
from narrator.storage.journal import Journal
from tests.support.rehearsal import Rehearsal, rehearse, table_of


class Witness(Rehearsal):
    """Reports each move once a screen has been drawn after it, and any secret shown to open eyes."""

    def __init__(self, seed, report):
        super().__init__(seed)
        self.report, self.eyes_closed = report, False

    def show(self, scene, panel):
        super().show(scene, panel)
        self.eyes_closed |= scene.line in ("deal", "deal_words", "night", "night_first", "night_resumes")
        if panel and not self.eyes_closed:
            os.write(self.report, b"secret\n")
        os.write(self.report, f"{self.counter.moves} {scene.public.phase}\n".encode())
        time.sleep(0.0002)  # spreads the kills over the phases, and not over the costliest code


def moves_in(path):
    return path.read_bytes().count(b"\n") - 1


def child(path, seed, report):
    record, saved = Journal.reopen(path)
    room = Witness(seed, report)

    class Counting:
        warning = None
        moves = moves_in(path)

        def record(self, move):
            record.record(move)
            self.moves += 1

    room.counter = Counting()
    rehearse(saved.table, room, seed, game=saved.game, journal=room.counter)


def main(kills):
    chance, tables = Random(0), list(product(["assassin", "mafia"], Mode))
    rehearse(table_of(5))  # warms the caches that every child needs
    for seed in count():
        if not (saved := journal.unfinished()):
            rules, mode = tables[len(journal.saved_games()) % len(tables)]
            Journal.start(table_of(chance.randint(7, 12), rules, mode)).close()
            saved = journal.unfinished()
        reader, writer = os.pipe()
        if not (pid := os.fork()):
            try:
                child(saved.path, seed, writer)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as reports:
            lines = [reports.readline() for _ in range(chance.randint(1, 150))]
            time.sleep(chance.uniform(0, 0.002))
            os.kill(pid, signal.SIGKILL)
            lines = "".join([*lines, reports.read()]).splitlines()
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status == 0:
            continue  # the game ended first
        journal.read(saved.path)
        confirmed, phase = lines[-1].split() if lines else (0, "")
        kept = moves_in(saved.path)
        outcome = {"status": status, "confirmed": int(confirmed), "kept": kept, "secret": "secret" in lines}
        print(json.dumps({**outcome, "phase": phase, "mode": saved.table.mode}), flush=True)
        if not (kills := kills - 1):
            return


if __name__ == "__main__":
    main(int(sys.argv[1]))
