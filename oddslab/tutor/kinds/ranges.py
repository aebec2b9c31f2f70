"""What each kind of quantity can be, for answers that match no known mistake."""

from oddslab.tutor.questions import Range

PROBABILITY = Range(0, 1, "A probability lies between 0 and 1. Which scale is your number on?")
ODDS = Range(0, reminder="Odds can't be negative. Which scale is your number on?")
RATIO = Range(0, reminder="A ratio of risks or odds can't be negative. Is it still a logarithm?")
DIFFERENCE = Range(-1, 1, "Two risks can't differ by more than 1. Which scale is your number on?")
SPREAD = Range(0, reminder="A standard error can't be negative.")
