import signal

# Started with `&`, Python ignores Ctrl-C, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
