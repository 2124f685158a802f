# One reading of an instruction.
string skill        # A name from skills.yaml, or "none".
string object_id
string target_id    # An object's id, a place, or "user".
string description  # "put the red block in the green bowl"
float64 score
bool in_set         # Whether the prediction set holds it.
