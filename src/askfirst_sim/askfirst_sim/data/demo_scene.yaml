objects:
  - {name: red_block, model: block, color: red, xy: [0.44, -0.13], yaw: 0.3}
  - {name: blue_block, model: block, color: blue, xy: [0.58, -0.03], yaw: -0.4}
  - {name: yellow_ball, model: ball, color: yellow, xy: [0.38, 0.03]}
  - {name: orange_can, model: can, color: orange, xy: [0.58, -0.24], yaw: 1.5}
  - {name: green_bowl, model: bowl, color: green, xy: [0.50, 0.20]}
