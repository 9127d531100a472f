"""The deal and the night, as the conductor runs them."""

from itertools import groupby, pairwise

import pytest

from narrator.commands import NO, NOBODY, PAUSE, REPEAT, RESUME, SKIP, UNDO, YES, Command, Verb, pick
from narrator.engine.events import Dawn
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import follows, heard, listening, play, rehearse, saying, table_of

SEATS = ["Alice", "Ben", "Carla", "David", "Emma", "Felix", "Grace", "Henry"]
CARDS = [Role.KILLER, Role.MEDIC, Role.POLICE, Role.TOWN, Role.KILLER, Role.TOWN, Role.TOWN, Role.TOWN]
ROLES = dict(zip(SEATS, CARDS, strict=True))
NIGHT_FALLS = "Night falls on the town. Everyone, close your eyes."


def night(*steps, mode=Mode.HANDS_FREE, **options):
    return play(table_of(8, mode=mode), *steps, roles=ROLES, **options)


def word_for(name):
    def say(room):
        board = room.look or room.scene.board
        return heard(Command(Verb.WORD, next(cell.word for cell in board.cells if cell.name == name)))

    return say


def at_tone(who, act):
    """`who` is a player in their look, or a role in its turn."""
    return (
        lambda room: (
            room._unanswered and room.beat.cue is Cue.ANSWER and who in (room.scene.focus, room.beat.role)
        ),
        act,
    )


def at_correction(act):
    return lambda room: room._unanswered and room.beat.cue is Cue.CORRECT, act


def first_night(room):
    return room.match.game.nights[0]


def cards(room, who=None):
    return [
        frame.look.card
        for frame in room.frames
        if frame.look and ":" in frame.look.card and frame.scene.focus == who
    ]


def test_hands_free_everyone_looks_for_the_same_time():
    room = night()
    calls = [
        time
        for time, track in room.tracks
        if track.beats[0].caption.endswith(", look.") and track.beats[1].cue is Cue.READ
    ]
    spoken = [track.beats[0].seconds for time, track in room.tracks if time in calls[:7]]
    lengths = [calls[at + 1] - calls[at] - spoken[at] for at in range(7)]
    assert max(lengths) - min(lengths) < 1e-6


def test_hands_free_the_last_killer_decides_having_seen_the_first():
    room = night(
        at_tone("Alice", word_for("David")),
        at_tone("Ben", word_for("David")),
        at_tone("Carla", word_for("Emma")),
        at_tone("David", word_for("Alice")),
        at_tone("Emma", word_for("Felix")),
    )
    emmas = next(
        frame.look for frame in room.frames if frame.scene.focus == "Emma" and frame.look and frame.look.cells
    )
    assert {cell.name: cell.mark for cell in emmas.cells if cell.mark != "none"} == {
        "Alice": "ally",
        "Emma": "ally",
        "David": "chosen",
    }
    assert room.match.public.events[0] == Dawn("Felix")
    assert (cards(room, "Carla")[0], cards(room, "David")[0]) == ("Emma: yes", "Alice: noted")
    assert first_night(room).suspects["David"] == "Alice"
    assert cards(room, "Felix"), "tonight's victim looks too"


def test_the_word_of_a_barred_name_means_nobody():
    room = night(at_tone("Emma", word_for("Alice")))
    assert room.match.public.events[0] == Dawn(None)
    assert "Emma, once more." not in room.said


def test_no_goes_again_with_new_words():
    room = night(
        at_tone("Carla", word_for("Emma")),
        at_correction(heard(NO, sure=False)),
        at_tone("Carla", word_for("Ben")),
    )
    boards = [
        f.look
        for f in room.frames
        if f.scene.focus == "Carla" and f.look and f.look.cells and f.scene.public.night == 1
    ]
    assert not {cell.word for cell in boards[0].cells} & {cell.word for cell in boards[-1].cells}
    assert cards(room, "Carla")[0] == "Ben: no"


def test_after_three_misses_the_click_is_offered():
    doubtful = lambda room: {**word_for("Ben")(room), "sure": False}  # noqa: E731
    room = night(
        at_tone("Emma", None),
        at_tone("Emma", heard(None)),
        at_tone("Emma", doubtful),
        at_tone("Emma", pick("Felix")),
    )
    assert follows(
        room.said,
        "Emma, look.",
        "Emma, once more.",
        "Emma, once more.",
        "Emma, walk up to the screen, and click your choice.",
        "Go back to your seat, and close your eyes.",
    )
    assert first_night(room).targets[Role.KILLER] == "Felix"


def test_a_player_who_never_answers_does_not_stop_the_night():
    room = night(*[at_tone("Ben", None)] * 5)
    assert Role.MEDIC not in first_night(room).targets
    assert room.match.public.winner


def test_without_a_microphone_everyone_is_told_to_click():
    room = play(table_of(5, briefing=True, practice=True), can_hear=False)
    assert "At night, when I call your name, walk up to the screen, and click your choice." in room.said
    assert "Alice, walk up to the screen, and click your choice." in room.said
    assert not any(frame.scene.board for frame in room.frames)


def test_repeat_in_a_look_shows_it_again():
    room = night(at_tone("Alice", heard(REPEAT)))
    assert follows(room.said, "Alice, look.", "Alice, new words.", "Sleep.")


@pytest.mark.parametrize("mode", Mode)
def test_ambience_never_stops_while_eyes_are_closed(mode):
    room = night(mode=mode)
    for (start, track), (end, _) in zip(room.tracks, room.tracks[1:], strict=False):
        if track.night and start < 400:
            morning = [
                at for at, beat in zip(track.starts, track.beats, strict=False) if beat.cue is Cue.MORNING
            ]
            heard_until = round(min([end - start, *morning]) * 22050)
            assert len(track.samples) >= heard_until
            assert all(track.samples[at : at + 2205].any() for at in range(0, heard_until, 2205))


def test_the_moderators_last_word_counts_and_the_answer_follows_the_second_tone():
    room = night(
        at_tone(Role.KILLER, word_for("David")),
        at_tone(Role.KILLER, word_for("Felix")),
        at_tone(Role.MEDIC, word_for("Ben")),
        at_tone(Role.MEDIC, None),
        at_tone(Role.POLICE, word_for("Ben")),
        at_tone(Role.POLICE, pick("Emma")),
        mode=Mode.MODERATOR,
    )
    assert first_night(room).targets == {Role.KILLER: "Felix", Role.MEDIC: "Ben", Role.POLICE: "Emma"}
    assert {*cards(room)[:1]} == {"Emma: yes"}


def test_a_moderators_word_that_is_made_out_late_still_counts():
    said = {}
    speak = lambda room: said.update(word_for("Felix")(room), prompt=room.scene.prompt)  # noqa: E731
    late = (saying("Thank you, Assassins"), lambda room: said)
    room = night(at_tone(Role.KILLER, speak), at_tone(Role.KILLER, None), late, mode=Mode.MODERATOR)
    assert first_night(room).targets[Role.KILLER] == "Felix"


def test_no_entry_is_no_action():
    room = night(*[at_tone(role, None) for role in CARDS[:3] for _ in "ab"], mode=Mode.MODERATOR)
    assert first_night(room).targets == {}
    assert "The attempt failed. Nobody died last night." in room.said


def test_a_dead_role_gives_the_moderator_a_word_and_a_nod():
    kill_the_policeman = [at_tone(Role.KILLER, pick("Carla"))] * 2 + [at_tone(Role.MEDIC, NOBODY)] * 2
    room = night(*kill_the_policeman, mode=Mode.MODERATOR)
    looks = [
        f.look
        for f in room.frames
        if f.look and f.scene.public.night == 2 and f.look.title.startswith("Policeman")
    ]
    assert looks[0].cells[-1].picked and looks[0].note.endswith("At each tone, say the word for Nobody")
    assert looks[-1].note == "Nod anyway, as always"


def test_a_paused_night_starts_again_and_keeps_its_check():
    room = night(
        at_tone("Carla", word_for("Emma")), at_tone("Felix", heard(PAUSE)), at_tone("Carla", word_for("Ben"))
    )
    assert follows(
        room.said, "Everyone, close your eyes.", "Now you may all open them.", "The game is paused."
    )
    assert follows(room.said, "The night starts again, from the top.", NIGHT_FALLS)
    assert cards(room, "Carla")[:2] == ["Emma: yes", "Emma: yes"]


def test_repeat_starts_a_moderated_night_again_with_eyes_still_closed():
    room = night(at_tone(Role.POLICE, heard(REPEAT)), mode=Mode.MODERATOR)
    captions = [caption for caption, _ in groupby(frame.scene.caption for frame in room.frames)]
    assert follows(
        captions, "Policeman, wake. Whom do you accuse?", "The night starts again, from the top.", NIGHT_FALLS
    )
    first = next(at for at, frame in enumerate(room.frames) if frame.scene.heading == "Night 1")
    assert all(
        frame.scene.view is View.DARK for frame in room.frames[first:] if not frame.scene.public.events
    )


def test_a_night_that_nobody_can_hear_waits_for_the_sound():
    lose = lambda room: room.changes.update(audible=False)  # noqa: E731
    regain = lambda room: room.changes.clear()  # noqa: E731
    room = night(
        (saying("Medic, wake"), lose),
        *[(listening("No sound"), None)] * 100,
        (listening("No sound"), regain),
        mode=Mode.MODERATOR,
    )
    waiting = [frame for frame in room.frames if frame.scene.heading == "No sound"]
    assert waiting[-1].time - waiting[0].time > 30
    assert not any(frame.look or frame.scene.public.events for frame in waiting)
    assert follows(room.said, "The night starts again, from the top.", NIGHT_FALLS)


def test_with_no_speakers_the_table_may_go_on_by_captions():
    room = night((listening("No sound"), RESUME), audible=False)
    assert len({f.scene.prompt for f in room.frames if f.scene.heading == "No sound"}) == 1
    assert room.match.public.winner


def test_the_chair_changes_hands():
    room = night(*[(listening("The moderator's chair"), heard(YES))] * 2)
    offer = next(frame.scene for frame in room.frames if frame.scene.hint)
    assert offer.focus == offer.public.out[-1] and offer.hint.count(".") == 2
    assert not any(frame.scene.focus for frame in room.frames if frame.look and frame.scene.public.night > 1)
    assert "At night, choose by pointing. Your moderator will tell me, in code." in room.said
    assert room.match.public.mode is Mode.MODERATOR and room.match.public.night > 1


def test_if_anyone_missed_their_role_everyone_looks_again():
    room = night((listening("The deal"), heard(NO)))
    shown = [(f.scene.focus, f.look.card) for f in room.frames if f.look and f.scene.heading == "The deal"]
    assert shown == [(name, room.match.public.rules.called(role)) for name, role in ROLES.items()] * 2


def test_a_table_with_its_own_cards_has_them_keyed_in():
    def key(title, command):
        return lambda room: room.look and room.look.title.startswith(title), command

    keys = [key("Assassins", c) for c in (pick("Ben"), UNDO, pick("Alice"), pick("Alice"), pick("Emma"))]
    keys += [key("Medic", pick("Alice")), key("Medic", pick("Ben")), key("Policeman", pick("Carla"))]
    assert play(table_of(8, mode=Mode.MODERATOR, own_cards=True), *keys).match.game.roles == ROLES


def test_the_practice_checks_each_seat():
    room = play(table_of(5, practice=True), *[(listening("Practice", focus="Ben"), word_for("Alice"))] * 3)
    assert room.said.count("Good.") == 4
    assert follows(
        room.said,
        "Ben.",
        "Ben, once more.",
        "Ben, once more.",
        "I can't hear that seat well. Move a little closer, or speak up.",
    )


def test_the_briefing_and_the_practice_can_be_skipped():
    room = play(
        table_of(5, briefing=True, practice=True),
        (saying("Welcome"), SKIP),
        (listening("Practice"), heard(SKIP)),
    )
    assert next(frame.time for frame in room.frames if frame.scene.view is View.DARK) < 10


def test_the_briefing_tells_what_it_must():
    said = " ".join(rehearse(table_of(5, briefing=True)).said)
    assert "Keep your role secret" in said and "A save sounds just like a night with no attack" in said


def moderators_notes(room):
    return [frame.look.note for frame in room.frames if frame.look and ":" in frame.look.card]


def test_living_police_never_get_a_nod_that_means_nothing():
    room = night(*[at_tone(Role.POLICE, None)] * 2, mode=Mode.MODERATOR)
    assert moderators_notes(room)[0] == "No check was entered: shrug"


def test_after_a_pause_the_moderator_shows_whom_the_answer_is_about():
    room = night(
        *[at_tone(Role.POLICE, pick("Emma"))] * 2, (saying("Policeman, sleep"), PAUSE), mode=Mode.MODERATOR
    )
    assert moderators_notes(room)[1] == "Point at Emma, checked earlier. Nod your head, for yes"
    pause = next(frame.scene for frame in room.frames if "no talk of the game" in frame.scene.caption)
    assert not any(command.verb is Verb.MODE for command in pause.spoken)


def test_a_role_is_named_before_its_screen_shows():
    room = night()
    called = next(frame.time for frame in room.frames if frame.scene.caption.startswith("Assassins, wake"))
    assert next(f.time for f in room.frames if f.look and f.look.title.startswith("Assassins")) > called + 1


def test_a_mumble_where_no_may_be_said_asks_again_but_only_once():
    room = night(at_correction(heard(None)), at_correction(heard(None)))
    assert follows(room.said, "Alice, look.", "Alice, new words.", "Sleep.")


def test_a_moderators_two_boards_never_share_a_word():
    frames = rehearse(table_of(40, mode=Mode.MODERATOR)).frames
    boards = [{cell.word for cell in f.look.cells} - {""} for f in frames if f.look and f.look.cells]
    assert not any(first & second for first, second in pairwise(boards) if first != second)


def test_a_pause_after_the_looks_does_not_deal_again():
    room = night((listening("The deal"), PAUSE))
    assert room.said.count("Everyone, close your eyes. When I call your name, look at the screen.") == 1
