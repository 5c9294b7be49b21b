"""Turns any error into a message. One that was not expected also goes to a log, with its traceback."""

# Some imports are inside functions, so that commands which do not need them start sooner.

from contextlib import suppress

from tca.errors import TcaError, printable

MAX_LOG_BYTES = 2**20
"""The size at which the log is set aside and begun again. One old log is kept."""


def explain_error(error: BaseException) -> str:
    """Return the message to show for an error, and log the error if it was not expected."""
    if isinstance(error, TcaError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this"
    message = f"something went wrong in tca ({type(error).__name__}: {printable(str(error))[:100]})"
    with suppress(OSError):
        return f"{message}; the details are in {_write_to_log(error)}"
    return message


def _write_to_log(error: BaseException) -> str:
    """Append an error's traceback to the log, and return the log's path."""
    import logging.handlers

    from tca.settings.folders import log_path

    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = logging.handlers.RotatingFileHandler(
        log_path(), maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s"))
    handler.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
    handler.close()
    return str(log_path())
