"""Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness."""

BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GREY = "#777777"
PALE = "#dddddd"

SERIES = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY)
