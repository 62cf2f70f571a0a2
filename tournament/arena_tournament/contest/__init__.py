"""A contest: its teams, their submissions, and the standing ladder."""
