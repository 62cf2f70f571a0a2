"""Workers on Ray. Nothing else imports it, and `session` must set it up before it is imported."""
