"""Kinds of question, mistakes, verdicts, hints and practice."""
