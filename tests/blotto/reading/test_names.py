"""Who is named, what is never shown, and repeated names. " / " is a line break."""

import pytest

from gamesbook import blotto

REPEATED = "Name,C1,C2 / Zoë Lee,1,9 / ,2,8 / Bob,3,7 / ,4,6 / ZOË  LEE,5,5"


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        (["Username", "a@example.com", "b@example.com"], ["Alias", "Red", "Blue"], ("Red", "Blue")),
        (["Name (in full)", "Ann", "Bob"], ["Any message for the players?", "Hi", "Yo"], ("Ann", "Bob")),
        (["Name", "anonymous", "anonymous"], ["Team name", "R2D2", "Team 7"], ("R2D2", "Team 7")),
        (["Email", "a@example.com", "b@example.com"], ["Anything else?", "Hi", "Bye"], None),
        (["Contact", "a@example.com", "b@example.com"], ["Kommentar", "Viel Spaß!", "bis bald"], None),
        (["Thoughts", "good luck all", "I like turtles"], ["Age", "31", "45"], None),
    ],
)
def test_addresses_and_comments_are_never_names(read, before, after, names):
    field = read(" / ".join(map(",".join, zip(before, ["C1,C2", "4,6", "5,5"], after, strict=True))))
    assert field.names == names
    assert "@" not in " ".join(field.notes)


def test_an_address_is_shown_only_when_asked_for(read):
    text = (
        "Name,C1,C2 (ask c@example.com) / Ann <a@example.com>,4,6 / b@example.com,5,5 / Cy,3,7 / Di,2,8"
        " / Ed,e@example.com,see you there"
    )
    with pytest.warns(blotto.FieldWarning, match="Set aside|left blank, in row 3"):
        field = read(text)
    assert field.names == ("Ann", "", "Cy", "Di")
    shown = " ".join([*field.notes, *(field.castle_names or ()), field.rejected.to_csv()])
    assert "@" not in shown
    assert "see you" not in shown
    assert read(text.partition(" / Ed")[0], name_column="Name").names[1] == "b@example.com"


def test_no_message_quotes_an_address(read):
    with pytest.raises(blotto.FieldError, match=r"cells such as 'Ann <…>'"):
        read("Ann <a@example.com>,2,4,6,8 / Bob: 3,0,9,8 / Cy,5,5 c@example.com,5,5")
    with pytest.warns(blotto.FieldWarning, match="No entry lists every castle"):
        field = read("Name,Castle,Sent / A,N,2 / A,S,8 / B,N,5 / B,S,5 / C,N,4 / C,c@example.com,6")
    assert "@" not in " ".join([*field.notes, *field.castle_names])


def test_repeated_names_all_play_with_a_warning(read):
    with pytest.warns(blotto.FieldWarning, match=r"Zoë Lee \(2 entries\).*set repeats to last"):
        field = read(REPEATED)
    assert (len(field), len(field.cautions)) == (5, 1)


@pytest.mark.parametrize(("repeats", "dropped", "kept"), [("first", 6, 2), ("last", 2, 6)])
def test_one_entry_to_a_name(read, repeats, dropped, kept):
    field = read(REPEATED, repeats=repeats, strict=True)
    assert (len(field), field.illegal, field.rejected.row.tolist()) == (4, 0, [dropped])
    assert field.rejected.reason[0].endswith(f"in row {kept}")


def test_an_illegal_entry_takes_no_place(read):
    with pytest.warns(blotto.FieldWarning, match="row 7"):
        assert read(REPEATED + " / Bob,9,9", repeats="last").names == ("", "Bob", "", "ZOË LEE")
