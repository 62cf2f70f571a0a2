"""The standing ladder: its entrants, its play, its challenges and its close."""
