import pytest

from narrator.engine.rules import RulesError
from narrator.language import FIELD
from narrator.presets import MAX_BYTES, PRESETS, load_rules, saved_rules
from narrator.presets.casts import cast_for
from narrator.presets.checks import CAST_FIELDS


def refusal(*house):
    with pytest.raises(RulesError) as error:
        load_rules("assassin", house)
    return str(error.value)


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_survive_being_saved(preset):
    rules = load_rules(preset.upper())
    assert saved_rules(rules.model_dump(mode="json")) == rules


def test_house_rules_leave_the_preset_as_it_was():
    before = load_rules("mafia").model_dump()
    load_rules("mafia", ["timings.nod=1", "roles.killer.one=Don", "lines.night=Hush.", "killers=1"])
    assert load_rules("mafia").model_dump() == before


def test_the_pace_scales_every_timing_but_the_limit_on_a_look():
    standard, brisk = load_rules().paced, load_rules("assassin", ["pace=Brisk"]).paced
    assert (brisk.discussion, brisk.nod) == (0.75 * standard.discussion, 0.75 * standard.nod)
    assert brisk.look == standard.look


def test_a_reworded_call_is_heard_in_every_mode_unless_both_are_worded(own):
    assert own('lines.medic_wake = "Rise."').lines["medic_told"] == ("Rise.",)
    assert own('[lines]\nmedic_wake = "Rise."\nMedic-Told = "See."').lines["medic_told"] == ("See.",)


@pytest.mark.parametrize(
    ("rule", "key", "value"),
    [
        (" Parity-Win = YES ", "parity_win", True),
        ("self_save=off", "self_save", False),
        ("opening=Quiet_Night", "opening", "quiet-night"),
        ('tie="lots"', "tie", "lots"),
        ('killers="2"', "killers", 2),
        ("title=Cafe\u0301", "title", "Café"),
        ("title=1984", "title", "1984"),
        ("title=Us = them # 2", "title", "Us = them # 2"),
        ("killers={5=1, 9=3}", "killers", {5: 1, 9: 3}),
    ],
)
def test_house_rules_as_people_type_them(rule, key, value):
    assert getattr(load_rules("assassin", [rule]), key) == value


def test_house_rules_outrank_the_file_and_the_last_one_counts(own):
    rules = own("medics = 2\n[timings]\nnod = 9\ntap = 9", "medics=3", "medics=0", "timings.nod=1")
    assert (rules.medics, rules.timings.nod, rules.timings.tap) == (0, 1, 9)


def test_a_cast_table_replaces_the_presets_whole(own):
    rules = own("police = { 10 = 2 }")
    assert [cast_for(rules, players)["police"] for players in (9, 10, 40)] == [0, 2, 2]


def test_a_file_from_notepad(own):
    rules = own('Extends = "Mafia"\r\n[Lines]\r\nnight = """\r\nChut,\r\n  Zoë."""\r\n', encoding="utf-8-sig")
    assert (rules.title, rules.lines["night"]) == ("Mafia", ("Chut, Zoë.",))


@pytest.mark.parametrize(
    ("rule", "written", "nearest"),
    [
        ("parity=true", "parity", "parity_win"),
        ("selfsave=no", "selfsave", "self_save"),
        ("reveal=true", "reveal", "reveal_on_death"),
        ("killer=2", "killer", "killers"),
        ("discussion=60", "discussion", "timings.discussion"),
        ("discussion=Talk.", "discussion", "lines.discussion"),
        ("timing.nod=1", "timing", "timings"),
        ("timings.discusion=60", "timings.discusion", "timings.discussion"),
        ("lines.nigth=Hush.", "lines.nigth", "lines.night"),
        ("roles.killers.one=Don", "roles.killers", "roles.killer"),
    ],
)
def test_a_typo_names_the_key_and_the_nearest(rule, written, nearest):
    assert refusal(rule) == f"There is no rule called '{written}'. Did you mean {nearest}?"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("parity_win", "KEY=VALUE"),
        ("parity_win=perhaps", "parity_win can't be 'perhaps'"),
        ("tie=coin", "'runoff', 'lots' or 'nobody'"),
        ("killers=true", "0 to 40"),
        ("killers=1.5", "0 to 40"),
        ("killers=41", "0 to 40"),
        ("killers={5=-1}", "a table such as"),
        pytest.param("killers=" + "9" * 5000, "0 to 40", id="long"),
        pytest.param("killers=" + "[" * 5000, "0 to 40", id="deep"),
        ("draw_after=0", "draw_after can't be 0"),
        ("timings.nod=true", "must be a number"),
        ("timings.nod=0", "0.1"),
        ("timings.nod=nan", "timings.nod can't be nan"),
        ("timings.discussion=3601", "3600"),
        ("timings.discussion=3m", "number"),
        ("roles.killer=Don", "such as roles.killer.one"),
        ("roles.killer.one=medic", "both called"),
        ("title=" + "x" * 25, "24 characters"),
        pytest.param("lines.night=" + "x" * 241, "240 characters", id="wordy"),
        ("lines.night=", "nothing that can be said"),
        ("lines.night=...", "nothing that can be said"),
        ("lines.night=Hush\x1b[2J", "control character"),
        ("lines.victim={name died", "stray brace"),
        ("extends=mafia", "--rules"),
        ("pace=fast", "'relaxed', 'standard' or 'brisk'"),
        ("lines.victim=[]", "at least 1"),
        ('lines.night=["Hush.", "Sleep."]', "every night must sound the same"),
        ('lines.witch_wake=["Up.", "Rise."]', "every night must sound the same"),
    ],
)
def test_a_bad_value_names_its_cause(rule, cause):
    message = refusal(rule)
    assert cause in message
    assert message.isprintable()
    assert len(message) < 200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing yet", "no rules"),
        ("parity_win = True", "not valid TOML.*line 1"),
        pytest.param("killers = " + "9" * 5000, "not valid TOML", id="long"),
        pytest.param("killers = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * (MAX_BYTES + 1), "at most 100,000", id="huge"),
        ('extends = "maffia"', "Did you mean mafia"),
        ('extend = "mafia"', "Did you mean extends"),
        ("[timings]\nparity_win = true", "parity_win.*above the first"),
        ("parity_win = true\nParity-Win = false", "parity_win is given twice"),
        ('extends = "mafia"\nExtends = "werewolf"', "once"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(own, text, cause):
    with pytest.raises(RulesError, match=f"ours.toml.*{cause}"):
        own(text)


def test_a_file_in_another_encoding_is_refused(own):
    with pytest.raises(RulesError, match="UTF-8"):
        own('title = "Zoë"', encoding="utf-16")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("maffia", "Did you mean mafia"), ("gone.toml", "Can't read gone.toml"), ("x" * 999, "no rule set")],
    ids=["typo", "missing", "long"],
)
def test_a_missing_rule_set(source, cause):
    with pytest.raises(RulesError, match=cause):
        load_rules(source)


@pytest.mark.parametrize(
    "field",
    ["{role}", "{name}", "{saved}", "{killers.__class__}", "{killers[0]}", "{killers!r}", "{0}", "{}"],
)
def test_wording_cannot_refer_to_a_secret(field):
    assert f"lines.no_victim can't use {field}" in refusal(f"lines.no_victim=It was {field}.")


@pytest.mark.parametrize("key", ["night", "no_victim", "look", "witch_wake", "brief_hunter", "victim"])
def test_no_line_may_borrow_the_fields_of_another(key):
    lines = load_rules().lines
    own = {"witch_wake": {"role"}, "brief_hunter": {"role", "card"}}.get(key) or FIELD.findall(
        str(lines[key])
    )
    for field in {*FIELD.findall(" ".join(map(str, lines.values())))} - {*CAST_FIELDS, *own}:
        assert "can't use" in refusal(f"lines.{key}=Hear {{{field}}}.")


def test_any_line_may_name_the_starting_cast():
    line = "The {killers} woke the {town}, the {medics} and the {police}."
    assert load_rules("assassin", [f"lines.victim={line}"]).lines["victim"] == (line,)


def test_renaming_a_role():
    rules = load_rules("assassin", ['roles.killer={one="Don", many="Dons"}', "roles.police.one=Policewoman"])
    assert [rules.called("killer", count) for count in (1, 2)] == ["Don", "Dons"]
    assert [rules.called("police", count) for count in (1, 2)] == ["Policewoman", "Police"]
