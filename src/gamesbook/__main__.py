"""``python -m gamesbook`` is the ``gamesbook`` command."""

from gamesbook.cli import main

if __name__ == "__main__":
    main()
