"""From an LMS's download to notebooks (`intake`), and from results back to it (`outputs`)."""
