# A question that waits for the operator.
string id
uint32 revision   # Rises when an answer narrows the options without settling them.
string instruction
string question
string reason
Option[] options
