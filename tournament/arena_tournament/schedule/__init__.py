"""Which bots meet, and when: the scheduler interface and the schedulers that need no store."""
