"""Tokens, sentences and spelling, and the types that the model and naming hand to each other."""
