"""The cases that need a GPU."""
