"""A league in the browser: served pages, a static report, and a seat for a person."""
