"""A league's run: its line-up, trials, forecast, progress and tables with remote bots."""
