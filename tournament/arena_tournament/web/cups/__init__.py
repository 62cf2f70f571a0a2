"""The pages of a board's stages: tables, the bracket, a tie, and the presentation."""
