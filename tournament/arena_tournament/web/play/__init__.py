"""A seat for a person, who plays bots through the same referee as any bot."""
