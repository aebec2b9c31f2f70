"""Judge what a notebook reported when it was run, from the key and outside its process."""
