"""The authoritative gRPC server: connections, clocks and the timed loop over matches."""
