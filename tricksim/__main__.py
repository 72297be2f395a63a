"""Starts the command, which is also `python -m tricksim`, so that a signal ends it quietly.

Importing this module takes over Ctrl-C and SIGTERM, before anything else is imported.
"""

import _signal  # type: ignore[import-not-found]  # Python has loaded it already, unlike `signal`
import os
import sys

_INTERRUPTED = 130
_SECONDS_TO_REMINDER = 0.5


def _on_signals(handler: object) -> None:
    _signal.signal(_signal.SIGINT, handler)
    _signal.signal(_signal.SIGTERM, handler)


def _leave_at_once(*_: object) -> None:
    os._exit(_INTERRUPTED)


_on_signals(_leave_at_once)  # before and after a command's work, there is nothing to save

import threading  # noqa: E402


class _Interruptible:
    """Within this context a signal raises KeyboardInterrupt, so that the work can clean up."""

    _was_signalled = _is_reminder = False

    def __enter__(self) -> None:
        _on_signals(self._interrupt)

    def _interrupt(self, *_: object) -> None:
        """A finaliser or a library may drop the exception, so it is raised again later."""
        is_cleaning_up = self._is_reminder and sys.exception() is not None
        self._was_signalled, self._is_reminder = True, False
        reminder = threading.Timer(_SECONDS_TO_REMINDER, self._remind)
        reminder.daemon = True
        reminder.start()
        if not is_cleaning_up:
            raise KeyboardInterrupt

    def _remind(self) -> None:
        self._is_reminder = True
        _signal.raise_signal(_signal.SIGTERM)

    def __exit__(self, *_: object) -> None:
        _on_signals(_leave_at_once)
        if self._was_signalled:  # a library may have turned it into another error, or dropped it
            raise KeyboardInterrupt


def _hide_interrupts(dropped: "sys.UnraisableHookArgs") -> None:
    if not isinstance(dropped.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(dropped)


def main() -> None:
    import atexit

    import tricksim._cli as _cli

    # Python gives the signals their default action back as it shuts down, unless they are ignored.
    atexit.register(_on_signals, _signal.SIG_IGN)
    sys.unraisablehook = _hide_interrupts
    _cli.prepare_process()
    sys.exit(_cli.run_command(around_work=_Interruptible()))


if __name__ == "__main__":
    main()
