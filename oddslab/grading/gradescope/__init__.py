"""The autograder that runs in Gradescope's container, on one submission at a time."""
