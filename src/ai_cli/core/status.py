"""Exit statuses of `ai` itself. When a command ran, `ai` exits with that command's status."""

OK = 0
MISUSE = 2
TIMED_OUT = 124
FAILED = 125
DECLINED = 130
PIPE_CLOSED = 141
