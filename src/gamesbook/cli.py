"""The ``gamesbook`` command. Each subcommand imports what it needs, so that ``--help`` is quick."""

import atexit
import gc
import logging
import re
import signal
import sys
import warnings
from contextlib import suppress
from dataclasses import fields
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from gamesbook._core.cluster import use_scheduler

_JOINT = "\0"  # between a parameter's name and value; no argument can contain it
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run the jobs on a Dask cluster, such as tcp://127.0.0.1:8786."),
]

app = typer.Typer(
    help="Rerun the chapters of gamesbook on your own data, build the book, get Risk odds, play a game, "
    "or train a Halite network.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def chapters() -> None:
    """List each chapter, with its parameters and their defaults."""
    from gamesbook.publishing.contents import all_chapters

    for chapter in all_chapters():
        typer.echo(f"{chapter.name}: {chapter.title}")
        for parameter in chapter.parameters:
            typer.echo(f"  {f'{parameter.name} = {parameter.default!r}':<22} {parameter.help}")
        typer.echo()


class _TakesPairs(TyperCommand):
    """Make ``-p`` take two words, as papermill's does. Typer has no annotation for a repeated pair."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, joined = iter(args), []
        for word in words:
            if word in ("-p", "--parameter"):
                pair = list(islice(words, 2))
                if len(pair) < 2 or pair[1] in ("-p", "--parameter", "--out"):
                    raise ValueError(f"{word} takes a name and a value, as in: -p field office.csv")
                joined += [word, _JOINT.join(pair)]
            else:
                joined.append(word)
        return super().parse_args(ctx, joined)


@app.command(cls=_TakesPairs)
def run(
    target: Annotated[str, typer.Argument(help="A part such as blotto, or a chapter such as blotto/field.")],
    parameters: Annotated[
        list[str] | None,
        typer.Option("-p", "--parameter", metavar="NAME VALUE", help="Set a parameter."),
    ] = None,
    out: Annotated[Path, typer.Option("--out", help="The folder for the report.")] = Path("report"),
    scheduler: Scheduler = None,
) -> None:
    """Rerun a part or a chapter, and write notebooks, HTML pages and CSV tables.

    For example: gamesbook run own/tournament -p field office.csv --out report
    """
    from gamesbook.publishing import running

    given: dict[str, str] = {}
    for name, _, value in (pair.partition(_JOINT) for pair in parameters or []):
        if name in given:
            raise ValueError(f"The parameter {name!r} is given twice. Keep one.")
        given[name] = value
    use_scheduler(scheduler)
    for page in running.run(target, given, out):
        typer.echo(f"Wrote {page}")


@app.command()
def build(
    out: Annotated[Path, typer.Option("--out", help="The folder for the site.")] = Path("site"),
    repository: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Add Colab and Binder buttons for https://github.com/OWNER/NAME[@COMMIT]."
        ),
    ] = None,
) -> None:
    """Build the whole book as a web site."""
    from gamesbook.publishing import site

    typer.echo(f"Wrote {site.build(out, repository)}")


@app.command()
def refresh(
    target: Annotated[str | None, typer.Argument(help="A part or chapter; all by default.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """In a checkout, rerun the chapters and store their outputs in book/."""
    from gamesbook.publishing import running

    use_scheduler(scheduler)
    for path in running.refresh(target):
        typer.echo(f"Ran {path.parent.name}/{path.name}")


@app.command()
def experiment(
    name: Annotated[str, typer.Argument(help="Its name, such as blotto-proofs; data/README.md lists them.")],
    out: Annotated[Path, typer.Option("--out", help="The folder for the result.")] = Path("data"),
    checkpoints: Annotated[
        Path, typer.Option(help="Where the long experiments save their progress, and resume from.")
    ] = Path("_build/checkpoints"),
    scheduler: Scheduler = None,
) -> None:
    """Regenerate a result that the book reads from data/."""
    from gamesbook import experiments, stored
    from gamesbook.publishing.output import check_folder

    chosen, folder = experiments.find(name), check_folder(out)
    use_scheduler(scheduler)
    table, settings = chosen.run(checkpoints.expanduser())
    typer.echo(f"Wrote {stored.save(name, table, settings, folder)}")


ModelFolder = Annotated[Path, typer.Option("--out", help="The folder for the model and its checkpoint.")]
Team = Annotated[str | None, typer.Option(help="The name of the player to copy.")]
Seat = Annotated[int | None, typer.Option(help="Or its seat, from 0 to 3.")]
ModelSeed = Annotated[int | None, typer.Option(help="The same seed gives the same model.")]
LearningRate = Annotated[float | None, typer.Option(help="The highest learning rate.")]
Precision = Annotated[str | None, typer.Option(help="float32, or bfloat16 if the chip has it.")]
Device = Annotated[str | None, typer.Option(help="cpu or cuda; by default a GPU if there is one.")]


def _recipe(kind: Any, options: dict[str, Any]) -> Any:
    """Return a `kind` of recipe, with those of a command's `options` that belong to it and were given."""
    return kind(**{each.name: options[each.name] for each in fields(kind) if options[each.name] is not None})


@app.command()
def train(
    replays: Annotated[Path, typer.Argument(help="A folder of at least three Halite replays.")],
    out: ModelFolder = Path("model"),
    team: Team = None,
    seat: Seat = None,
    boards: Annotated[
        int | None, typer.Option(help="How many to learn from. A core does 5,000 to 20,000 a minute.")
    ] = None,
    seed: ModelSeed = None,
    block: Annotated[str | None, typer.Option(help="plain, or efficient for EfficientNet's.")] = None,
    width: Annotated[int | None, typer.Option(help="The channels of the first layers.")] = None,
    batch: Annotated[int | None, typer.Option(help="The boards in one step, a multiple of 32.")] = None,
    learning_rate: LearningRate = None,
    precision: Precision = None,
    device: Device = None,
) -> None:
    """Teach a network to play Halite as one player does. The same command resumes an interrupted run.

    For example: gamesbook train episodes --team "My team" --boards 100000 --out model

    The shipped model took the defaults and --precision bfloat16, and over an hour on one core.
    """
    from gamesbook.halite import imitation

    recipe = _recipe(imitation.Recipe, locals())
    result = imitation.train(replays, out, recipe, seat=seat, team=team, device=device)
    typer.echo(f"Wrote {result.model}, which predicts {result.accuracy:.1%} of the moves in the test games.")


@app.command()
def teach(
    replays: Annotated[Path | None, typer.Argument(help="A folder of replays, for a second teacher.")] = None,
    out: ModelFolder = Path("pupil"),
    team: Team = None,
    seat: Seat = None,
    boards: Annotated[int | None, typer.Option(help="How many to learn from.")] = None,
    seed: ModelSeed = None,
    width: Annotated[int | None, typer.Option(help="The network's numbers for each direction.")] = None,
    depth: Annotated[int | None, typer.Option(help="How often the directions confer.")] = None,
    rule_games: Annotated[int | None, typer.Option(help="The games of rule bots that it studies.")] = None,
    learning_rate: LearningRate = None,
    precision: Precision = None,
    device: Device = None,
) -> None:
    """Teach a Halite network every order, from the rule bot and one more player, as a start for selfplay.

    For example: gamesbook teach episodes --team "My team" --out pupil

    The same command resumes an interrupted run.
    """
    from gamesbook.halite import selfplay

    recipe = _recipe(selfplay.Schooling, locals())
    player = selfplay.teach(out, recipe, replays=replays, seat=seat, team=team, device=device)
    shares = (
        f"{style} {player.card['curve'][style][-1]:.1%}"
        for style in player.card["styles"]
        if style in player.card["curve"]
    )
    typer.echo(f"Wrote {out / 'model.onnx'}. Moves predicted in the validation games: {', '.join(shares)}.")


@app.command()
def selfplay(
    out: ModelFolder = Path("player"),
    start: Annotated[
        Path | None, typer.Option(help="A model from teach or selfplay, or else the book's pupil.")
    ] = None,
    boards: Annotated[int | None, typer.Option(help="How many positions to play. A game has 399.")] = None,
    seed: ModelSeed = None,
    style: Annotated[str | None, typer.Option(help="The style in which the pupil starts.")] = None,
    tables: Annotated[int | None, typer.Option(help="The games at once. A GPU wants about 1000.")] = None,
    sparring: Annotated[float | None, typer.Option(help="The share of the games with partners.")] = None,
    partner: Annotated[str | None, typer.Option(help="rule bot, or pupil on a GPU.")] = None,
    pull: Annotated[float | None, typer.Option(help="The price of straying from the start.")] = None,
    thrift: Annotated[float | None, typer.Option(help="The share of lost growth that a miner pays.")] = None,
    spite: Annotated[float | None, typer.Option(help="An enemy's loss, as a share of one's own.")] = None,
    exams: Annotated[int | None, typer.Option(help="How often it is saved and meets rule bots.")] = None,
    exam_games: Annotated[int | None, typer.Option(help="The games in each exam.")] = None,
    learning_rate: LearningRate = None,
    precision: Precision = None,
    device: Device = None,
) -> None:
    """Improve a Halite network by letting it play itself. The same command resumes an interrupted run.

    For example: gamesbook selfplay --boards 200000 --out player
    """
    from gamesbook.halite.selfplay import Practice, train

    player = train(out, _recipe(Practice, locals()), start=start, device=device)
    typer.echo(f"Wrote {out / 'model.onnx'}.")
    for exam in player.card["exams"]:
        share = "{share:.0%} of the time ({low:.0%} to {high:.0%})".format(**exam)
        typer.echo(f"After {exam['boards']:,} boards it finished ahead of a rule bot {share}.")


@app.command()
def refine(
    out: ModelFolder = Path("refined"),
    start: Annotated[
        Path | None, typer.Option(help="A model from selfplay, or else the book's practised one.")
    ] = None,
    games: Annotated[int, typer.Option(help="How many to play. Each takes a core about two seconds.")] = 2000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    scheduler: Scheduler = None,
) -> None:
    """Teach a Halite network a few more weights from its final bank. The same command resumes an interrupted run.

    For example: gamesbook refine --start player --out refined
    """
    from gamesbook.halite.selfplay import training

    use_scheduler(scheduler)
    curve = training.refine(out, games, seed, start=start).card["refinement"]["curve"]
    typer.echo(f"Wrote {out / 'model.onnx'}, after {curve['games'][-1]:,} games.")


@app.command()
def tune(
    names: Annotated[list[str], typer.Argument(help="The settings to tune, such as homeward caution.")],
    games: Annotated[int, typer.Option(help="How many to play. Each takes a few seconds.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same settings.")] = 0,
    steps: Annotated[int, typer.Option(help="The length of a game.")] = 400,
    checkpoint: Annotated[
        Path | None, typer.Option(help="A file to save each game in, and resume from.")
    ] = None,
) -> None:
    """Tune settings of the Halite rule bot by self-play, and print them beside their defaults.

    For example: gamesbook tune homeward caution --games 200 --checkpoint tuning.json
    """
    from gamesbook.halite.arena.tuning import retune

    typer.echo(retune(names, games, seed, steps, checkpoint).to_string(float_format="{:.4g}".format))


@app.command(
    context_settings={"ignore_unknown_options": True}
)  # so that -3 is refused as an army, not an option
def risk(
    attackers: Annotated[str, typer.Argument(help="Your armies, less the one that must stay behind.")],
    defenders: Annotated[
        list[str], typer.Argument(help="The defenders of each territory, in order of attack.")
    ],
    rules: Annotated[
        str,
        typer.Option(
            help="classic, capital (3 defending dice) or zombies (attacker wins ties); "
            "or one for each territory, as in classic,capital."
        ),
    ] = "classic",
    garrison: Annotated[
        str, typer.Option(help="Armies left in each conquest but the last, as in 1 or 1,3.")
    ] = "1",
    retreat_at: Annotated[int, typer.Option(help="Stop when this many attackers or fewer are left.")] = 0,
    target: Annotated[
        str | None, typer.Option(help="Also find the attackers needed for a chance such as 80%.")
    ] = None,
    attacker_dice: Annotated[int | None, typer.Option(help="The most dice that the attacker rolls.")] = None,
    defender_dice: Annotated[int | None, typer.Option(help="The most dice that the defender rolls.")] = None,
    faces: Annotated[int | None, typer.Option(help="The faces of a die.")] = None,
    ties: Annotated[str | None, typer.Option(help="Who wins ties: defender or attacker.")] = None,
    attacker_bonus: Annotated[int | None, typer.Option(help="Added to the attacker's highest die.")] = None,
    defender_bonus: Annotated[int | None, typer.Option(help="Added to the defender's highest die.")] = None,
    reserve: Annotated[int, typer.Option(help="Keep this many attackers out of the dice.")] = 0,
    rounds: Annotated[int | None, typer.Option(help="Give up on a territory after this many rolls.")] = None,
) -> None:
    """Print the odds and the likely survivors of an attack in Risk.

    For example, with 21 armies on a territory, to attack 3, then 4, then 5: gamesbook risk 20 3 4 5
    """
    from gamesbook.chapters.parameters import fraction, items, optional, whole, whole_list
    from gamesbook.risk.rules import house_rules
    from gamesbook.risk.summary import odds_report

    if unknown := next((word for word in (attackers, *defenders) if word.startswith("--")), None):
        raise ValueError(f"There is no option {unknown}. See gamesbook risk --help.")
    if listed := next((word for word in defenders if re.search(r",(?!\d{3}\b)", word)), None):
        raise ValueError(f"Separate territories with spaces, not commas: {listed.replace(',', ' ')}")
    changed = partial(
        house_rules,
        attacker_dice=attacker_dice,
        defender_dice=defender_dice,
        faces=faces,
        ties=ties,
        attacker_bonus=attacker_bonus,
        defender_bonus=defender_bonus,
    )
    kinds = [changed(each) for each in items(rules)]
    stays = whole_list(0)("garrison", garrison)
    report = odds_report(
        whole(0)("attackers", attackers),
        [whole(0)("defenders", each) for each in defenders],
        target=optional(fraction)("target", target),
        garrison=stays[0] if len(stays) == 1 else stays,
        rules=kinds[0] if len(kinds) == 1 else kinds,
        retreat_at=retreat_at,
        reserve=reserve,
        rounds=rounds,
    )
    typer.echo(report)


@app.command()
def play(
    game: Annotated[str, typer.Argument(help="A game such as connect_four, or your own, as in my.py:game.")],
    options: Annotated[str | None, typer.Option(help="The game's options, such as size=4,swap=true.")] = None,
    iterations: Annotated[
        int, typer.Option(help="UCT's playouts a move. With 1 it plays at random.")
    ] = 10_000,
    second: Annotated[bool, typer.Option("--second", help="Let UCT begin.")] = False,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same replies and rolls.")] = None,
) -> None:
    """Play a game against UCT.

    For example: gamesbook play hex --options size=5 --second
    """
    from gamesbook import ladder
    from gamesbook.chapters.settings.ladder import load_game

    ladder.play(load_game(game, options), iterations, seed, player=int(second))


def main() -> None:
    """Run the command, and show a warning or a failure as one plain message."""
    warnings.showwarning = lambda message, *_, **__: _complain(f"Warning: {message}")
    logging.getLogger("papermill").addHandler(logging.NullHandler())  # its failures arrive as exceptions too
    gc.set_threshold(100_000)  # frequent collections would slow the imports by a fifth
    atexit.register(gc.freeze)  # and the last ones would delay the exit
    _unwind_on_signals()
    try:
        app()
    except (ValueError, OSError) as error:
        _complain(f"Error: {error}")
        sys.exit(1)


def _unwind_on_signals() -> None:
    """End on a kill or a closed terminal as on Ctrl-C, which leaves no temporary files."""
    for name in {"SIGTERM", "SIGHUP", "SIGBREAK"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:  # nohup ignores one
            with suppress(ValueError):  # off the main thread
                signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))


def _complain(message: str) -> None:
    # A message may quote a cell or a file name; its control characters must not reach the terminal.
    typer.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", message), err=True)
