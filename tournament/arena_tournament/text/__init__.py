"""Text for terminals, spreadsheets and files."""
