"""Records the logs of real servers, in passing runs and with faults."""
