"""Report tables, sentences, plots and interactive explorers."""
