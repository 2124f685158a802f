"""The local scorer: reads an instruction into its parts, and scores skill, object and target apart."""
