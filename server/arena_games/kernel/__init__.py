"""Games' rules compiled from C, for speed. The Python rules are the definition; see kernel.h."""
