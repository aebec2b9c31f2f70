"""Odds ratios in logistic regression: a course, and the tools that it teaches."""
