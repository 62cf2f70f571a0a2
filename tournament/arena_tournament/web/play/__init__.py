"""A seat for a person, who plays built-in bots through the same referee as any bot."""
