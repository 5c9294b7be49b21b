"""Turns any error into a message. One that was not expected also goes to a log, with its traceback."""

from contextlib import suppress

from tca.errors import TcaError, printable

LARGEST = 2**20


def explained(error: BaseException) -> str:
    if isinstance(error, TcaError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this"
    message = f"something went wrong in tca ({type(error).__name__}: {printable(str(error))[:100]})"
    with suppress(OSError):
        return f"{message}; the details are in {_log(error)}"
    return message


def _log(error: BaseException) -> str:
    import logging.handlers

    from tca.settings.folders import log_path

    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = logging.handlers.RotatingFileHandler(log_path(), "a", LARGEST, 1, "utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s"))
    handler.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
    handler.close()
    return str(log_path())
