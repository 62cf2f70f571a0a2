"""Plain values and errors, which every other room shares."""
