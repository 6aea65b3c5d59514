format: jb-book
root: book/intro
parts:
  - caption: Blotto tournaments
    chapters:
      - file: book/blotto/field
      - file: book/blotto/climb
      - file: book/blotto/confidence
      - file: book/blotto/proof
      - file: book/blotto/forecast
  - caption: Blotto equilibria
    chapters:
      - file: book/equilibrium/cycle
      - file: book/equilibrium/perfect
  - caption: Risk
    chapters:
      - file: book/risk/roll
      - file: book/risk/battles
  - caption: Skill ladders
    chapters:
      - file: book/ladder/levels
      - file: book/ladder/deepest
      - file: book/ladder/rules
  - caption: Halite
    chapters:
      - file: book/halite/bot
      - file: book/halite/imitation
      - file: book/halite/selfplay
      - file: book/halite/league
  - caption: Your own
    chapters:
      - file: book/own/tournament
      - file: book/own/entry
      - file: book/own/game
      - file: book/own/bot
      - file: book/own/attack
      - file: book/own/matrix
  - caption: Reference
    chapters:
      - file: book/rerunning
      - file: book/own-tournament
      - file: book/reading-a-file
      - file: book/own-game
      - file: book/own-bot
      - file: book/own-matrix
      - file: book/api
      - file: book/api/blotto
      - file: book/api/convergence
      - file: book/api/equilibrium
      - file: book/api/risk
      - file: book/api/ladder
      - file: book/api/halite
      - file: book/bibliography
