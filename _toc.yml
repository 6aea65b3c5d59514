format: jb-book
root: book/intro
parts:
  - caption: Blotto tournaments
    chapters:
      - file: book/blotto/field
      - file: book/blotto/climb
      - file: book/blotto/confidence
  - caption: Reference
    chapters:
      - file: book/own-tournament
      - file: book/api
