# One way to do a step: tool poses in the arm's base frame, in the order they are visited.
Keypoint[] keypoints
float64 width  # Of the object between the fingers.
geometry_msgs/Pose pre_grasp
geometry_msgs/Pose grasp
geometry_msgs/Pose lift
geometry_msgs/Pose pre_contact
geometry_msgs/Pose target
geometry_msgs/Pose post_contact
