"""From a class's submissions to marks, feedback and a report, through nbgrader."""
