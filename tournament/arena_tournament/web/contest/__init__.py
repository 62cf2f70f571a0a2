"""A contest on the web: its ladder, its rules, and the pages of each team."""
