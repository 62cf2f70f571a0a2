"""`tournament tune`: a search for the values with which a bot plays best."""
