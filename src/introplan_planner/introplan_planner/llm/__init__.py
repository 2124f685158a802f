"""IntroPlan and its baselines, on a language model at an OpenAI-compatible endpoint."""
