"""The built-in bots that play only Hanamikoji."""
