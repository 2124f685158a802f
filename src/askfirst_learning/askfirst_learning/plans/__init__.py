"""Plan-and-Act's synthetic data, and fine-tuning a step planner on it."""
