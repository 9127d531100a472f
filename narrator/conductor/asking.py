"""Asks until there is an answer. It never guesses: a doubtful name is checked, and a miss is helped."""

from collections.abc import Sequence
from dataclasses import replace

from narrator import questions
from narrator.commands import NO, REPEAT, YES, Command, Verb
from narrator.conductor.room import Entry, Prompt
from narrator.conductor.stage import Stage, Timer
from narrator.script.speech import Speech
from narrator.script.track import Beat

# After this many misses the narrator points to the keys, and then stops nagging.
TRIES = 2
# After speech that answered nothing, the wait for a better try before asking again.
SECOND_TRY = 2.5
# Nobody could answer a question that came again sooner.
LEAST_PATIENCE = 3.0
NAMING = (Verb.NAME, Verb.NOBODY)
YES_OR_NO = Prompt().also(*questions.CONFIRM)


class Doubts:
    """An answer that is doubtful twice running was said twice, and is believed."""

    def __init__(self) -> None:
        self._last: Command | None = None

    def believe(self, entry: Entry) -> bool:
        if not entry.command:
            return False
        again, self._last = entry.command == self._last, entry.command
        return entry.sure or again


class Asking:
    def __init__(self, stage: Stage, speech: Speech) -> None:
        self._stage, self._speech = stage, speech

    def ask(self, question: Beat, prompt: Prompt, lead: Sequence[Beat] = (), tries: int = 0) -> Entry | None:
        """Ask until there is a sure answer, or for so many `tries`.

        Only a key cuts the `lead` short, since a cheer of "Yes!" at the tally confirms nothing.
        """
        stage, beats, misses, unsaid, doubts = self._stage, [question], 0, lead, Doubts()
        while not tries or misses < tries:
            stage.offer(prompt)
            keyed = (
                next((entry for entry in stage.say_aside(unsaid) if not entry.heard), None)
                if unsaid
                else None
            )
            entry, unsaid = keyed or self._reply(beats, misses), ()
            # A doubtful name gets a question of its own, below.
            if entry and entry.command and (doubts.believe(entry) if YES in prompt.spoken else entry.sure):
                if entry.command != REPEAT:
                    return replace(entry, sure=True)
                beats, unsaid = [question], lead
                continue
            if entry and entry.command and entry.command.verb in NAMING and YES not in prompt.spoken:
                if command := self.did_you_say(entry.command, prompt):
                    return replace(entry, command=command, sure=True)
                entry = None
            misses += 1
            beats = self._again(question, prompt, misses, spoke=bool(entry))
        return None

    def choose(
        self, question: Beat, prompt: Prompt, lead: Sequence[Beat] = (), tries: int = 0
    ) -> Command | None:
        entry = self.ask(question, prompt, lead, tries)
        return entry.command if entry else None

    def confirm(self, question: Beat, tries: int = 0) -> bool:
        return self.choose(question, YES_OR_NO, tries=tries) == YES

    def did_you_say(self, doubted: Command, prompt: Prompt) -> Command | None:
        """The answer to `prompt`, if there now is one. Its keys still work, and so does saying a name."""
        key = "did_you_say" if doubted.value else f"did_you_say_{doubted.verb.name.lower()}"
        names = () if prompt.open_floor else (command for command in prompt.spoken if command.verb in NAMING)
        check = replace(prompt, spoken=(doubted, *names), open_floor=False).also(*questions.CONFIRM)
        answer = self.choose(self._speech.line(key, doubted.value), check, tries=2)
        return {YES: doubted, NO: None}.get(answer or NO, answer)

    def _again(self, question: Beat, prompt: Prompt, misses: int, *, spoke: bool) -> list[Beat]:
        """After one miss, what would work. After two, the key."""
        if misses > TRIES or not self._stage.room.status().can_hear:
            return [question]
        yes_or_no = YES in prompt.spoken
        if misses == TRIES:
            return [self._speech.line("use_keys_yes_or_no" if yes_or_no else "use_keys"), question]
        hint = self._speech.line("say_yes_or_no" if yes_or_no else "say_a_name")
        return [hint] if spoke else [question, hint]

    def _reply(self, beats: list[Beat], misses: int) -> Entry | None:
        stage = self._stage
        # A table that is using the keys, or has wandered off, is not nagged.
        patient = misses > TRIES or not stage.room.status().can_hear
        timer = Timer(max(LEAST_PATIENCE, self._speech.rules.paced.patience) * (4 if patient else 1))
        entry, missed = stage.say_and_listen(beats, timer), None
        while entry and not entry.command:
            missed = entry
            timer.left = timer.left if patient else min(timer.left, SECOND_TRY)
            entry = stage.attend(timer)
        return entry or next(stage.overtime(), None) or missed
