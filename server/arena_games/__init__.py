"""The rules of the games and the referee: pure functions, with no I/O or clock."""
