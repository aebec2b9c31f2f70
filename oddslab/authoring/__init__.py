"""From masters and keys to lessons, handouts and the site, with the proofs that they are sound."""
