"""Answers to questions: the mentions of the type asked for, ranked, in the articles that a search finds."""
