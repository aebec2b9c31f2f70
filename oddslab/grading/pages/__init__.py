"""The self-contained pages: each student's feedback, and the class report."""
