"""Read a LaTeX project as pdflatex does: its files, macros and conditionals."""
