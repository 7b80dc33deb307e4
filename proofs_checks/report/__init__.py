"""Results for people and for programs: terminal, JSON, HTML and plots."""
