"""What a browser may load and run on our pages: our own files, and nothing written in a page."""

_SOURCES = "default-src 'none'; script-src {0}; style-src {0}; img-src {0}; base-uri 'none'"

SERVER_POLICY = (
    _SOURCES.format("'self'") + "; connect-src 'self'; form-action 'self'; frame-ancestors 'none'"
)
#: Browsers disagree on whether a file on disk is of the same origin as its neighbour.
REPORT_POLICY = _SOURCES.format("'self' file:") + "; form-action 'none'"
