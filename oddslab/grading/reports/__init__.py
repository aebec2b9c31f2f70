"""Add up each student's marks, and write the sheets, the feedback and the class report."""
