"""The driver and its workers. Only this room imports Ray, and `session` must set it up first."""
