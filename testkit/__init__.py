"""What the tests and the benchmarks share: data, servers and stand-ins for peers."""
