title: gamesbook
author: The gamesbook authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", "_build"]

# papermill makes the outputs. Jupyter Book's own cache would miss edits to the package.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  config:
    # Jupyter Book's own list less Thebe, which needs a network and throws an error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - gamesbook.publishing.rulebook
    nb_render_markdown_format: myst
    myst_heading_anchors: 2
    # Types come from the annotations, for each result and for the arguments that a docstring describes.
    autodoc_typehints: description
    autodoc_typehints_description_target: documented_params
    autodoc_default_options: {members: true}
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    default_role: literal
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_rtype: true
    # Links to other projects' classes would need a network. A `name` in a docstring is a link only if it has an entry.
    nitpick_ignore_regex: [["py:class", 'NDArray|array_like|(matplotlib|numpy|pandas|pd|scipy|pyspiel|fractions|collections|pathlib|os|io)\..*'], ["py:obj", ".*"]]
    html_static_path: [book/_static]
    html_css_files: [book.css, code.css, figures.css, tables.css]
    html_js_files: [figures.js, search.js]
    html_theme_options:
      navbar_persistent: []  # without this the menu button is dead on phones
      use_download_button: true
