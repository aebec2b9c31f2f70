"""Rebuild a handout around a student's own cells, whatever happened to it in their hands."""
