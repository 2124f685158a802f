"""Carries out an instruction on an arm: plans motion, passes the safety gate, acts and verifies."""
