"""A board's stages. Who meets next, and who has won, follow from the seeding and the results."""
