"""Hides an optional checker from jsonschema, as the `oddslab` command does.

Jupyter installs it and never uses it, and it compiles a grammar for a second in every process.
"""

raise ImportError("The tests do without rfc3987_syntax.")
