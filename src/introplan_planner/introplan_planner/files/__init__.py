"""Readers for the files that users bring: JSON Lines, CSV and IntroPlan's text format."""
