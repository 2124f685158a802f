# What the robot can do. `placement` says where the object ends up relative to the target.
version: 1
skills:
  put_in: {phrase: "put {object} in {target}", placement: in}
  put_on: {phrase: "put {object} on {target}", placement: "on"}
  put_beside: {phrase: "put {object} beside {target}", placement: beside}
  bring: {phrase: "bring you {object}", placement: delivery}
