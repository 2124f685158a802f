# How a call ended. docs/ros.md lists the codes.
string OK=ok

string code "ok"
string message  # What happened and what to do about it.
