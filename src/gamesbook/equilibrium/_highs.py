"""HiGHS without its log, but with a progress bar and Ctrl-C."""

import highspy
from tqdm import tqdm


def quiet() -> highspy.Highs:
    """Return an empty program."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    return highs


def run(highs: highspy.Highs) -> bool:
    """Solve, and return whether an optimum was found."""
    with tqdm(desc="Linear program", unit=" steps", delay=2, mininterval=0.5, leave=False) as bar:
        for hook in (highs.cbSimplexInterrupt, highs.cbIpmInterrupt):
            hook.clear()
            hook.subscribe(lambda _: bar.update())  # Python hears Ctrl-C only while it runs code of its own
        highs.run()
    return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
