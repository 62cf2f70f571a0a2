"""The caps that hold for every launched bot, whatever its league grants it."""

MOST_PROCESSES = 64
MOST_THREADS = 1024
SCRATCH_BYTES = 256 * 2**20
