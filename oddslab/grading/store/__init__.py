"""What a course remembers: submissions, handouts, gradings, marks by hand and decisions."""
