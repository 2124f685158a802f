"""Data synthesis and training for askfirst's models."""
