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
  - caption: Risk
    chapters:
      - file: book/risk/roll
      - file: book/risk/battles
  - caption: Reference
    chapters:
      - file: book/own-tournament
      - file: book/api
