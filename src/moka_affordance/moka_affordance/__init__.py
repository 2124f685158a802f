"""Finds and names objects in RGB-D frames, marks them, and lifts keypoints to SE(3) targets."""
