import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from narrator.setup.alike import alike_pairs
from narrator.words import PICTURES, POOL, picture_name


def test_the_pool_covers_the_largest_night():
    assert len(set(POOL)) == len(POOL) >= 130


def test_words_are_lower_case_and_short_enough_to_set_large():
    assert [word for word in POOL if len(word) > 12 or not re.fullmatch(r"[a-z]+( [a-z]+)*", word)] == []


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_words_have_three_syllables_or_more():
    def syllables(word):
        command = ["espeak-ng", "-q", "-v", "en-us", "-x", "--sep=_", word]
        phonemes = subprocess.check_output(command, text=True)
        # espeak-ng writes two syllables of "alien" (i@) and of "violin" (aI@) as one phoneme.
        vowels = [sound for sound in re.split(r"[_\s]", phonemes) if re.search("[aeiouAEIOUV03@]", sound)]
        return len(vowels) + len(re.findall("i@|aI@", phonemes))

    assert syllables("pumpkin") == 2
    assert [word for word in POOL if syllables(word) < 3] == []


def test_each_word_has_a_picture_of_its_own_and_none_is_spare():
    pictures = {path.name: path.read_text() for path in PICTURES.glob("*.svg")}
    assert set(pictures) == {picture_name(word) for word in POOL}
    assert len(set(pictures.values())) == len(POOL)
    assert "MIT License" in (PICTURES / "LICENSE.txt").read_text()


def test_pictures_scale_and_need_nothing_from_outside():
    for path in PICTURES.glob("*.svg"):
        picture = ElementTree.parse(path).getroot()
        assert picture.tag == "{http://www.w3.org/2000/svg}svg"
        assert picture.get("viewBox")
        assert not re.search(r'<script|<text|href="[^#]', path.read_text()), path.name


def test_no_word_sounds_like_another_or_like_a_command():
    assert alike_pairs(["battery", "buttery"])
    assert alike_pairs([*POOL, "yes", "no", "nobody", "narrator"]) == []
