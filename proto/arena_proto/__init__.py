"""The wire protocol and the schemas of the games, with the code generated from them."""
