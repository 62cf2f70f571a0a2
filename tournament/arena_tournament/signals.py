"""Makes every polite request to stop look like Ctrl-C, which asyncio turns into a cancellation."""

import signal


def interrupt_on_signals() -> None:
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A shell starts a background job with Ctrl-C ignored, and `kill -INT` should still work.
    signal.signal(signal.SIGINT, signal.default_int_handler)
