import pytest

from narrator.language.names import as_said


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Chris B.", "Chris B"),
        ("A.J.", "AJ"),
        ("J. R. Smith", "J R Smith"),
        ("A. Smith", "A-Smith"),
        ("Henry II", "Henry the Second"),
        ("HENRY VIII", "Henry the Eighth"),
        ("Anna Vi", "Anna Vi"),
        ("Malcolm X", "Malcolm X"),
        ("Bob Jr.", "Bob Junior"),
        ("Bob, sr", "Bob Senior"),
        ("JR", "JR"),
        ("Dr. Lee", "Doctor Lee"),
        ("AMY", "Amy"),
        ("Nguyễn", "Nguyen"),
        ("Zoe\u0308", "Zoë"),
        ("Иван", "Ivan"),
        ("李明", "LiMing"),
        ("𝓢𝓪𝓶", "Sam"),
        ("Sam 🎉", "Sam"),
        ("✅Ann❤️", "Ann"),
        ("👩\u200d👩\u200d👧", ""),
        ("O\u2019Neil", "O'Neil"),
        ("Mary-Jane (tall)", "Mary-Jane tall"),
        ("Tom & Jo", "Tom and Jo"),
        ("sam_k!", "sam k"),
        ("../x", "slash x"),
        ("Jo/Joanne", "Jo Joanne"),
        ("50 Cent", "50 Cent"),
    ],
)
def test_a_name_is_said_as_a_person_would_say_it(name, said):
    assert as_said(name) == said
    assert as_said(said) == said
