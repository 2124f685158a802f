# Every open request, oldest first.
HelpRequest[] requests
