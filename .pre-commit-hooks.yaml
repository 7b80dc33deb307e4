- id: lemmata
  name: lemmata
  description: Check the claims files, derivations and documents of the repository.
  language: python
  entry: lemmata verify
  # Whole targets, not the changed files: an edit can break a step in a file that includes it.
  args: ["."]
  pass_filenames: false
  files: \.(py|toml|tex|sty|cls|md|markdown|qmd|Rmd|ipynb)$
