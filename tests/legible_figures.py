"""Makes `plt.show` refuse a figure that a phone cannot read. nbval's kernels run this file when they start."""


def assert_legible(figure):
    from matplotlib.text import Text

    column, least = 358, 9  # pixels: the text's width on a screen of 390, and the size of a readable letter
    scale = column / (72 * figure.get_figwidth())
    small = {text.get_text() for text in figure.findobj(Text) if text.get_size() * scale < least} - {""}
    assert not small, f"On a phone these labels are under {least} px: {sorted(small)}"


def _guard_show():
    from matplotlib import pyplot as plt

    def show(unguarded=plt.show):
        for number in plt.get_fignums():
            assert_legible(plt.figure(number))
        unguarded()

    plt.show = show


if __name__ == "__main__":
    import gc

    gc.set_threshold(100_000)  # as in the kernels of gamesbook run
    _guard_show()
