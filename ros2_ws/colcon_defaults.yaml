# Lets a plain `colcon build` in this folder find the packages.
build:
  base-paths: [../src]
list:
  base-paths: [../src]
