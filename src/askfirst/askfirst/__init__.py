"""The askfirst command and the configuration of the stack."""
