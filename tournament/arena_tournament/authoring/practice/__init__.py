"""The practice server, for bots that are started by hand."""
