"""A visuomotor policy, distilled from the stack's own successful steps."""
