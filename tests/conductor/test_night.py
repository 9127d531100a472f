"""The night, as the conductor runs it."""

from itertools import groupby, pairwise

import pytest

from narrator.commands import CAPTIONS, NO, NOBODY, PAUSE, REMATCH, REPEAT, RESUME, YES, Command, Verb, pick
from narrator.conductor.room import Entry
from narrator.engine.events import Dawn
from narrator.engine.rules import Mode
from narrator.script.track import Cue
from narrator.views.scene import MARKS, Mark, View
from tests.support.rehearsal import (
    Rehearsal,
    at_tone,
    follows,
    heard,
    later,
    listening,
    play,
    rehearse,
    saying,
    table_of,
    word_for,
)

SEATS = ["Alice", "Ben", "Carla", "David", "Emma", "Felix", "Grace", "Henry"]
ROLES = dict(zip(SEATS, ["killer", "medic", "police", "town", "killer", "town", "town", "town"], strict=True))


def night(*steps, mode=Mode.HANDS_FREE, house_rules=(), roles=ROLES, **status):
    return play(table_of(8, mode=mode, house_rules=house_rules), *steps, roles=roles, **status)


def at_correction(act):
    return lambda room: room._unanswered and room.beat.cue is Cue.CORRECT, act


def reminded(act):
    return listening("night", line="look_reminder"), act


def word_seen_for(name):
    """From a board that has gone."""

    def say(room):
        board = next(frame.panel for frame in reversed(room.frames) if frame.panel)
        return heard(Command(Verb.WORD, next(cell.word for cell in board.cells if cell.name == name)))

    return say


def doubtful(name):
    return lambda room: {**word_for(name)(room), "sure": False}


def targets(room):
    return {duty.role: choice.target for duty, choice in room.game.nights[0].choices.items()}


def tonight(room, number=1):
    return [
        frame for frame in room.frames if frame.scene.step == "night" and frame.scene.public.night == number
    ]


def cards(room):
    return [card for card, _ in groupby(f.panel for f in tonight(room) if f.panel and f.panel.card)]


def boards(room, who, number=1):
    return [f.panel for f in tonight(room, number) if f.panel and f.scene.focus == who]


def marks(board):
    return {cell.name: cell.mark for cell in board.cells if cell.mark != "none"}


def calls(room):
    """Each call of a player in the first night: its line, and who was called."""
    called = ((f.scene.line, f.scene.focus) for f in tonight(room) if f.scene.focus)
    return [each for each, _ in groupby(called) if each[0] not in ("look_end", "look_return")]


def look_lengths(room):
    """From a board's coming up to its going."""
    spells = [[*frames] for _, frames in groupby(tonight(room), lambda f: bool(f.panel) and f.scene.focus)]
    return [
        (spell[0].scene.focus, round(after[0].time - spell[0].time, 6))
        for spell, after in pairwise(spells)
        if spell[0].panel and spell[0].scene.focus
    ]


def test_choices_come_first_and_answers_afterwards():
    room = night(
        at_tone("Alice", word_for("David")),
        at_tone("Ben", word_for("David")),
        at_tone("Carla", word_for("Emma")),
        at_tone("David", word_for("Alice")),
        at_tone("Emma", word_for("Felix")),
    )
    assert marks(boards(room, "Emma")[0]) == {"Alice": "ally", "Emma": "ally", "David": "chosen"}
    assert room.match.public.events[0] == Dawn(("Felix",))
    assert not any(board.card or "guilty" in marks(board).values() for board in boards(room, "Carla"))
    assert [card.card for card in cards(room)] == ["You protected David", "Emma is a killer"]
    assert follows(
        room.lines, "look_end", "medic_told", "medic_sleep", "police_told", "police_sleep", "morning"
    )
    assert room.game.nights[0].suspects["David"] == "Alice"
    assert boards(room, "Felix"), "tonight's victim looks too"


def test_a_look_is_as_short_as_its_player_is_quick_but_never_ends_before_the_tone():
    early = (lambda room: room._unanswered and room.scene.step == "night", later(word_for("David"), 0.5))
    silent = (lambda room: room._unanswered and room.scene.focus == "Ben", None)
    room = night(early, silent, reminded(later(word_for("David"), 5.9)), hears_over_speech=True)
    timings, lengths = room.match.timings, dict(look_lengths(room))
    assert lengths["Alice"] == pytest.approx(timings.read + 0.24 + timings.correct, abs=0.01)
    assert lengths["Ben"] == pytest.approx(timings.read + 0.24 + 7.9 + timings.correct, abs=0.01)
    assert [name for line, name in calls(room) if line != "look_reminder"] == SEATS
    assert targets(room)["medic"] == "David"


def test_a_barred_word_does_not_cancel_a_fellows_kill():
    room = night(
        at_tone("Alice", word_for("David")), at_tone("Ben", NOBODY), at_tone("Emma", word_for("Alice"))
    )
    assert room.match.public.events[0] == Dawn(("David",))
    assert [name for _, name in calls(room)] == SEATS
    assert boards(room, "Emma")[-1].note == "Alice can't be chosen. The choice is David"


def test_no_takes_the_word_back_and_gives_new_ones():
    room = night(at_tone("Carla", word_for("Emma")), at_correction(heard(NO)), *[at_tone("Carla", None)] * 2)
    first, last = boards(room, "Carla")[0], boards(room, "Carla")[-1]
    assert not {cell.word for cell in first.cells} & {cell.word for cell in last.cells}
    assert "police" not in targets(room) and cards(room)[1].card == "Nobody was checked"


def test_no_still_counts_over_the_word_to_sleep():
    said = [(listening("night", focus="Carla"), word_for("Emma")), (saying("look_end"), heard(NO))]
    room = night(*said, (listening("night", focus="Carla"), word_for("Ben")), hears_over_speech=True)
    assert ("look_anew", "Carla") in calls(room) and targets(room)["police"] == "Ben"


def test_another_word_over_the_word_to_sleep_is_taken_and_shown_without_new_words():
    said = [(listening("night", focus="Carla"), word_for("Emma")), (saying("look_end"), word_seen_for("Ben"))]
    room = night(*said, hears_over_speech=True)
    assert {line for line, _ in calls(room)} == {"look"} and targets(room)["police"] == "Ben"
    assert [cell.name for cell in boards(room, "Carla")[-1].cells if cell.picked] == ["Ben"]
    assert [name for name, _ in look_lengths(room)].count("Carla") == 2


def test_a_laugh_does_not_bring_back_the_board_of_a_missed_call():
    def laugh(room):
        room.hearing = lambda: room.scene.focus == "Alice" and room.scene.line == "look"
        later(heard(None), 9)(room)

    assert [
        seconds < 11 for name, seconds in look_lengths(night(at_tone("Alice", laugh))) if name == "Alice"
    ] == [True, True]


def test_a_second_word_replaces_the_first():
    room = night(at_tone("Carla", word_for("Emma")), at_correction(word_for("Ben")))
    assert cards(room)[1].card == "Ben is not a killer"


def test_a_doubtful_correction_is_asked_for_again():
    room = night(
        at_tone("Carla", word_for("Emma")), at_correction(doubtful("Ben")), at_tone("Carla", word_for("Ben"))
    )
    assert ("look_anew", "Carla") in calls(room) and targets(room)["police"] == "Ben"


def test_a_sleepers_laugh_voids_no_look():
    room = night(at_tone("Carla", word_for("Emma")), at_correction(heard(None)))
    assert targets(room)["police"] == "Emma" and calls(room) == [("look", name) for name in SEATS]


def test_a_missed_call_is_blanked_within_twelve_seconds_and_comes_back():
    for pace in ("standard", "relaxed"):
        room = night(
            at_tone("Alice", None), at_tone("Alice", word_for("Felix")), house_rules=(f"pace={pace}",)
        )
        assert 10 < look_lengths(room)[0][1] < 12
        assert calls(room) == [*(("look", name) for name in SEATS), ("look_again", "Alice")]
        assert targets(room)["killer"] == "Felix"


def test_a_reminder_wakes_whoever_missed_their_call_and_their_words_stay_the_same():
    missed = (listening("night", focus="Alice"), None)
    room = night(missed, reminded(later(word_for("Felix"), 4)), hears_over_speech=True)
    assert calls(room)[:3] == [("look", "Alice"), ("look_reminder", "Alice"), ("look", "Ben")]
    assert len(calls(room)) == len(SEATS) + 1 and targets(room)["killer"] == "Felix"
    assert len({tuple(cell.word for cell in board.cells) for board in boards(room, "Alice")}) == 1


@pytest.mark.parametrize("wording", ["{name}?", "{name}, wake up. " * 14])
def test_a_reminder_keeps_no_board_up_for_longer(wording):
    missed, rule = (listening("night", focus="Alice"), None), f"lines.look_reminder={wording}"
    room = night(missed, reminded(None), house_rules=(rule,), hears_over_speech=True)
    assert look_lengths(room)[0] == look_lengths(night(at_tone("Alice", None)))[0]
    assert calls(room)[-1] == ("look_again", "Alice")


@pytest.mark.parametrize(
    ("sound", "hears_over_speech"),
    [((0, 0), False), ((4, 6), True), ((3, 3.4), True)],
    ids=["the microphone would shut", "a word is under way", "a laugh came first"],
)
def test_no_reminder_gets_in_the_way_of_a_slow_reader(sound, hears_over_speech):
    def slow(room):
        start = room.now
        room.hearing = lambda: sound[0] < room.now - start < sound[1]
        later(word_for("Felix"), 6)(room)

    room = night((listening("night", focus="Alice"), slow), hears_over_speech=hears_over_speech)
    assert calls(room) == [("look", name) for name in SEATS]


def test_a_player_who_never_answers_does_not_stop_the_night():
    room = night(*[at_tone("Ben", None)] * 2)
    assert "medic" not in targets(room) and len(calls(room)) == 9


def test_a_player_who_is_not_understood_is_offered_the_click():
    room = night(
        at_tone("Emma", heard(None)), at_tone("Emma", doubtful("Ben")), at_tone("Emma", pick("Felix"))
    )
    assert calls(room)[-2:] == [("look_again", "Emma"), ("look_click", "Emma")]
    assert targets(room)["killer"] == "Felix" and "look_return" in room.lines


def test_no_board_stays_up_for_a_whole_walk():
    room = night(*[at_tone("Alice", None)] * 4, can_hear=False)
    assert max(seconds for _, seconds in look_lengths(room)) < 12


def test_lots_pick_the_victim_if_every_killer_is_silent():
    class Pact(Rehearsal):
        def respond(self, prompt):
            if self.scene.step != "night":
                super().respond(prompt)

    dawns = {rehearse(table_of(8), Pact(), seed, ROLES).match.public.events[0] for seed in range(12)}
    assert len(dawns) > 3 and all(len(dawn.dead) == 1 and ROLES[dawn.dead[0]] != "killer" for dawn in dawns)


def test_the_word_for_nobody_is_an_entry():
    room = night(at_tone("Alice", word_for(None)), *[at_tone("Emma", None)] * 2)
    assert room.match.public.events[0] == Dawn()


def test_without_a_microphone_everyone_is_told_to_click():
    room = play(table_of(5, briefing=True, practice=True), can_hear=False)
    assert "brief_clicks" in room.lines and {line for line, _ in calls(room)} == {"look_click"}
    assert not any(frame.scene.board for frame in room.frames)


def test_repeat_in_a_look_gives_new_words():
    assert calls(night(at_tone("Alice", heard(REPEAT))))[:2] == [("look", "Alice"), ("look_anew", "Alice")]


def test_tonights_save_and_last_nights_have_different_marks():
    on_night_two = (
        lambda room: room.scene.public.night == 2 and at_tone("Ben", None)[0](room),
        word_for("Ben"),
    )
    steps = [at_tone("Ben", word_for("Grace")), at_tone("Emma", word_for("Grace"))]
    room = night(*steps, (listening("nominations"), None), on_night_two, house_rules=("nominations=true",))
    assert marks(boards(room, "Ben", 2)[-1]) == {"Ben": "chosen", "Grace": "before"}


def test_no_two_marks_share_a_sign():
    assert len({MARKS[mark] for mark in Mark}) == len(Mark)


def test_a_second_policeman_is_told_whose_check_it_was():
    roles = {**ROLES, "Grace": "police"}
    room = night(
        at_tone("Carla", word_for("Emma")),
        *[at_tone("Grace", None)] * 2,
        house_rules=("police=2",),
        roles=roles,
    )
    assert (cards(room)[1].card, cards(room)[1].note[:11]) == ("Emma is a killer", "Carla made ")


@pytest.mark.parametrize("mode", Mode)
def test_ambience_never_stops_while_eyes_are_closed(mode):
    room = night(mode=mode)
    for (start, track), (end, _) in pairwise(room.tracks):
        if track.night and start < 400:
            morning = [
                at for at, beat in zip(track.starts, track.beats, strict=False) if beat.cue is Cue.MORNING
            ]
            heard_until = round(min([end - start, *morning]) * 22050)
            assert len(track.samples) >= heard_until
            assert all(track.samples[at : at + 2205].any() for at in range(0, heard_until, 2205))


def test_a_paused_night_goes_on_from_the_look_that_was_cut():
    room = night(at_tone("Emma", word_for("Felix")), at_tone("Henry", heard(PAUSE)))
    assert follows(
        room.lines,
        "night_broken",
        "night_paused",
        "paused",
        "no_talk",
        "night_resumes",
        "look",
        "look_end",
        "medic_told",
    )
    assert [name for _, name in calls(room)] == [*SEATS, "Henry"][: len(calls(room))]
    assert targets(room)["killer"] == "Felix"


@pytest.mark.parametrize("mode", Mode)
def test_a_pause_keeps_a_kill_that_was_shown_as_taken(mode):
    class Sleepy(Rehearsal):
        """Pauses as soon as the first kill is in. After that, nobody enters anything that night."""

        taken = None

        def enter(self, entry, after):
            if self.scene.step != "night" or not self.taken:
                super().enter(entry, after)

        def wait(self, until):
            if self.game.nights and self.game.tonight.entries and not self.taken:
                self.taken = self.game.tonight.entries[0][1].target
                return Entry(PAUSE, self.scene.prompt)
            return super().wait(until)

    room = rehearse(table_of(8, mode=mode), Sleepy(), roles=ROLES)
    assert room.match.public.events[0] == Dawn((room.taken,))


def test_a_pause_in_the_answers_does_not_play_the_medics_turn_again():
    room = night((saying("police_told"), PAUSE))
    assert follows(room.lines, "night_resumes", "police_told", "police_sleep", "morning")


def test_narrator_stop_works_while_it_speaks():
    room = night((saying("killer_wake"), heard(PAUSE)), hears_over_speech=True)
    assert next(f for f in room.frames if f.scene.step == "paused").time < tonight(room)[0].time + 6


def lose_sound(room):
    room.changes.update(audible=False)


def test_a_night_that_nobody_can_hear_waits_for_the_sound_and_closes_eyes_again():
    waits = [(listening("no_sound"), None)] * 20
    regain = (listening("no_sound"), lambda room: room.changes.clear())
    room = night(
        (lambda room: room.panel and room.scene.line == "medic_wake", lose_sound),
        *waits,
        regain,
        mode=Mode.MODERATOR,
    )
    waiting = [frame for frame in room.frames if frame.scene.step == "no_sound"]
    assert room.frames[room.frames.index(waiting[-1]) + 1].time - waiting[0].time > 30
    assert not any(frame.panel or frame.scene.public.events for frame in waiting)
    assert follows(room.lines, "night_resumes", "medic_wake")


def test_the_pause_key_never_means_go_on_in_silence():
    """The speakers are unplugged, and the host presses Space a moment later."""
    steps = [
        (saying("killer_wake"), lose_sound),
        (listening("no_sound"), RESUME),
        (listening("no_sound"), PAUSE),
    ]
    room = night(*steps, (listening("paused"), RESUME), (listening("no_sound"), CAPTIONS))
    lost, agreed = (pick_(f.time for f in room.frames if f.scene.step == "no_sound") for pick_ in (min, max))
    assert not any(frame.panel for frame in room.frames if lost <= frame.time <= agreed)
    assert room.match.public.winner


def moderated(*steps, **options):
    return night(*steps, mode=Mode.MODERATOR, **options)


def test_the_moderators_last_word_counts_and_the_answer_follows():
    def two_words(room):
        later(word_for("David"), 0.5)(room)
        later(word_for("Felix"), 2)(room)

    room = moderated(
        at_tone("killer", two_words), at_tone("medic", word_for("Ben")), at_tone("police", pick("Emma"))
    )
    assert targets(room) == {"killer": "Felix", "medic": "Ben", "police": "Emma"}
    assert (cards(room)[0].card, cards(room)[0].note) == ("Emma is a killer", "Nod your head, for yes")


def test_a_moderators_word_that_is_made_out_late_still_counts():
    said = {}
    speak = lambda room: said.update(word_for("Felix")(room))  # noqa: E731
    room = moderated(at_tone("killer", speak), (saying("killer_sleep"), lambda room: said))
    assert targets(room)["killer"] == "Felix"


def test_the_same_doubtful_word_twice_is_taken():
    room = moderated(at_tone("killer", doubtful("Felix")), (lambda room: True, doubtful("Felix")))
    assert targets(room)["killer"] == "Felix" and "night_once_more" not in room.lines


def test_a_moderator_who_is_not_understood_is_told_so_and_asked_again():
    unclear = [at_tone("killer", doubtful("Felix")), (lambda room: True, doubtful("David"))]
    room = moderated(*unclear, at_tone("killer", heard(None)), at_tone("killer", pick("Felix")))
    assert any(frame.panel.note.startswith("I didn't catch") for frame in tonight(room) if frame.panel)
    assert follows(room.lines, "night_once_more", "killer_wake") and follows(
        room.lines, "night_use_keys", "killer_wake"
    )
    assert targets(room)["killer"] == "Felix"


@pytest.mark.parametrize("role", ["killer", "police"])
def test_a_moderator_who_is_still_speaking_as_the_turn_ends_is_asked_again(role):
    def speak(room):
        room.hearing = lambda: "night_once_more" not in room.lines

    assert targets(moderated(at_tone(role, speak), at_tone(role, pick("Felix"))))[role] == "Felix"


def test_no_entry_is_no_action_and_living_police_get_no_nod_for_it():
    room = moderated(*[at_tone(role, None) for role in ("killer", "medic", "police")])
    assert targets(room) == {} and room.match.public.events[0] == Dawn()
    assert (cards(room)[0].card, cards(room)[0].note) == ("Nobody was checked", "There is no answer: shrug")


def test_a_dead_role_gives_the_moderator_a_word_and_a_nod():
    room = moderated(at_tone("killer", pick("Carla")), at_tone("medic", NOBODY))
    shown = [f.panel for f in tonight(room, 2) if f.panel and f.panel.title.startswith("Policeman")]
    assert shown[0].cells[-1].picked and shown[0].note.startswith("A pretend turn")
    assert shown[-1].note == "Nod anyway, as always"


def test_some_pretend_turns_ask_for_a_second_word():
    frames = [
        frame for seed in range(4) for frame in rehearse(table_of(20, mode=Mode.MODERATOR), seed=seed).frames
    ]
    notes = {f.panel.note for f in frames if f.panel and f.panel.note.startswith("A pretend turn")}
    assert {"and then" in note for note in notes} == {True, False}


def test_after_a_pause_the_answer_stays_final():
    steps = [at_tone("police", pick("Emma")), (saying("police_sleep"), PAUSE), at_tone("police", pick("Ben"))]
    room = moderated(*steps)
    assert cards(room)[-1].note == "Point at Emma, chosen earlier. Nod your head, for yes"
    pause = next(frame.scene for frame in room.frames if frame.scene.line == "no_talk")
    assert not any(command.verb is Verb.MODE for command in pause.spoken)


def test_repeat_plays_a_moderated_turn_again_with_eyes_still_closed():
    room = moderated(at_tone("police", heard(REPEAT)))
    assert follows(room.lines, "night_resumes", "police_wake")
    first = room.frames.index(tonight(room)[0])
    assert {frame.scene.view for frame in room.frames[first : room.frames.index(tonight(room)[-1])]} == {
        View.DARK
    }


def test_a_role_is_named_before_its_screen_shows():
    room = night()
    called = next(frame.time for frame in room.frames if frame.scene.line == "killer_wake")
    assert next(frame.time for frame in tonight(room) if frame.panel) > called + 1


def test_a_moderators_boards_never_share_a_word_with_the_last():
    frames = rehearse(table_of(40, mode=Mode.MODERATOR)).frames
    words = [{cell.word for cell in f.panel.cells} - {""} for f in frames if f.panel and f.panel.cells]
    assert not any(first & second for first, second in pairwise(words) if first != second)


def test_the_chair_goes_to_the_first_night_victim_who_plays_again_in_the_rematch():
    steps = [
        at_tone("Ben", NOBODY),
        at_tone("Emma", word_for("Felix")),
        *[(listening("chair"), heard(YES))] * 2,
    ]
    room = night(*steps, (listening("end"), REMATCH))
    offer = next(frame.scene for frame in room.frames if frame.scene.step == "chair")
    assert offer.focus == "Felix" != offer.public.out[-1]
    assert not any(frame.scene.focus for frame in tonight(room, 2)) and tonight(room, 2)
    assert (room.match.public.mode, room.rematch.mode) == (Mode.MODERATOR, Mode.HANDS_FREE)


def test_the_chair_is_never_offered_to_somebody_who_was_voted_out():
    for seed in range(6):
        room = rehearse(table_of(9, house_rules=("opening=day",)), seed=seed)
        offered = {frame.scene.focus for frame in room.frames if frame.scene.step == "chair"}
        by_night = [
            name for event in room.match.public.events if isinstance(event, Dawn) for name in event.dead
        ]
        assert offered <= {*by_night[:1]}
