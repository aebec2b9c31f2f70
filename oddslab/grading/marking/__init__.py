"""Marking by hand: the page that markers work in, and the way from their files to the gradebook."""
