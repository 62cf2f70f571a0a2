"""The mathematics of ratings, with no files and no flags."""
