# How a help request ended.
string CHOSEN=chosen
string ABORTED=aborted
string EXPIRED=expired

string request_id
string state
Option option     # With CHOSEN.
string answer     # The operator's last words, if any.
uint32 questions  # How many questions it took.
