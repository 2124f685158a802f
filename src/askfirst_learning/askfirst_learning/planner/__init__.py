"""Generates text, trains the planner's local scorer on it, and adapts it to a user's examples."""
