"""Rules in words, for messages and summaries."""

from gamesbook.blotto.rules import Rules


def board_in_words(rules: Rules) -> str:
    """Return, for example, "100 soldiers for 10 castles worth 1 to 10"."""
    counting = rules.castles > 2 and rules.values == tuple(range(1, rules.castles + 1))
    worth = f"1 to {rules.castles}" if counting else ", ".join(f"{float(v):.12g}" for v in rules.values)
    soldiers = f"{rules.soldiers:,} soldier{'s' * (rules.soldiers != 1)}"
    return f"{soldiers} for {rules.castles} castle{'s' * (rules.castles != 1)} worth {worth}"


def differences(rules: Rules, other: Rules) -> str:
    """Return what `rules` have where they differ from the `other`, and what that has instead."""
    pairs = zip(_clauses(rules), _clauses(other), strict=True)
    found = [f"{ours}, not {theirs}" for ours, theirs in pairs if ours != theirs]
    return "; ".join(found) or "another scoring function, or other settings of it"


def _clauses(rules: Rules) -> list[str]:
    function = getattr(rules.scoring, "__name__", type(rules.scoring).__name__)
    return [
        board_in_words(rules),
        f"ranking by {rules.ranking}",
        "tied castles split" if rules.ties == "split" else "tied castles to nobody",
        "whole soldiers" if rules.step == 1 else f"soldiers in steps of {rules.step:g}",
        "the usual scoring" if rules.scoring is None else f"scoring by {function}",
    ]
