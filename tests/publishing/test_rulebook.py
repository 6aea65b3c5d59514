"""The page of rules says what the games do."""

import pytest

from gamesbook import ladder
from gamesbook.ladder.positions import position
from gamesbook.publishing.rulebook import casual_game


@pytest.mark.parametrize("seed", range(5))
def test_casual_players_take_a_win_and_stop_a_lone_threat(seed):
    game = ladder.game("tic_tac_toe")
    history = casual_game(game, seed).history
    lines = [
        *({k, k + 3, k + 6} for k in range(3)),
        *({k, k + 1, k + 2} for k in (0, 3, 6)),
        {0, 4, 8},
        {2, 4, 6},
    ]
    for ply, move in enumerate(history):
        empty = set(range(9)) - set(history[:ply])
        wins, threats = (
            {cell for cell in empty for line in lines if line <= {cell, *history[side % 2 : ply : 2]}}
            for side in (ply, ply + 1)
        )
        assert move in (wins or (threats if len(threats) == 1 else empty))


@pytest.mark.slow
@pytest.mark.xdist_group("site")
def test_the_built_page_has_every_game_with_its_rules_start_and_cap(site, site_pages):
    page = site_pages[site / "book/ladder/rules.html"]
    sections = {each.h2.text.rstrip("#"): each for each in page.select("article section section")}
    assert len(sections) == len(ladder.GAMES)
    straight = str.maketrans("\u2019\u201c\u201d", '\'""')  # the site curls quotes
    sections = {title.translate(straight): section for title, section in sections.items()}
    for name in ladder.GAMES:
        game = ladder.game(name)
        section = sections[game.name]
        paragraphs = [each.text.translate(straight) for each in section.find_all("p", recursive=False)]
        assert {" ".join(each.split()) for each in game.description.split("\n\n")} <= set(paragraphs)
        assert section.pre.text.strip("\n") == position(game).picture
        assert (f"The cap is {game.cap} plies." if game.cap else "There is no ply cap.") in section.text
        assert f'ladder.game("{name}")' in section.text
        assert "The moves: " in section.select_one(".games-plain").text
    assert "With swap=True: O's first move" in sections["Hex 3x3"].text.translate(straight)
