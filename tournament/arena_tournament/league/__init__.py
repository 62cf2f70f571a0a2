"""League files and bot files."""
