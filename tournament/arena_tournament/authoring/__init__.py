"""What a bot's author runs: new, check, compare, the practice server and replay into a bot."""
