# Publishes the book from the outputs committed in its chapters. Set Pages' source to "GitHub Actions" first.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: make setup
      - run: .venv/bin/gamesbook build --out site --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY@$GITHUB_SHA"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - uses: actions/upload-artifact@v4
        with:
          name: launch
          path: site/launch

  # Colab and Binder open notebooks from a branch. Each run replaces this one.
  notebooks:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: launch
          path: ${{ runner.temp }}/launch
      - name: Push the notebooks that install the book
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --orphan gh-notebooks
          cp -R "$RUNNER_TEMP/launch/." .
          git add --all
          git commit --message "Publish the notebooks of $GITHUB_SHA"
          git push --force origin gh-notebooks

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
