"""Read Markdown, Quarto and notebooks into the blocks that a LaTeX project gives."""
