"""What each decision of a match cost, by the estimate of its game's judge."""
