"""One module a command. Each handler takes the parsed arguments and returns a Report."""
