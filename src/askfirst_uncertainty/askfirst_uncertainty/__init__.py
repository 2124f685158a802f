"""Conformal calibration and risk bounds."""
