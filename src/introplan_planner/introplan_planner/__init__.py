"""Turns an instruction and a scene into a calibrated prediction set, and asks for help when unsure."""
