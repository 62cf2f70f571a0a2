"""The host: a game server with the bots that it launches, and the deals that it plays."""
