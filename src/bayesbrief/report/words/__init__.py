"""Sentences. Labels are quoted and verbs are in the past tense, so that any label fits the grammar."""
