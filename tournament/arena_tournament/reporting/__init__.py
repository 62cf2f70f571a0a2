"""Results as people and other programs read them: leaderboards, exports and replays."""
