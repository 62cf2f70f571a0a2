"""The code that tests share with benchmarks and scripts. It is not in the wheel."""
