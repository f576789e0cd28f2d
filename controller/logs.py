"""The log, on standard error: JSON for machines, aligned text for a person at a terminal."""

import logging
import sys

import structlog
from structlog.typing import Processor


def configure_logs(style: str | None) -> None:
    """`style` is `json`, `console`, or None to choose by whether a terminal is attached."""
    terminal = sys.stderr.isatty()
    rendering: list[Processor]
    if style == "console" or (style is None and terminal):
        plain = structlog.dev.plain_traceback  # richer ones print local variables, which may hold a burnt card
        rendering = [structlog.dev.ConsoleRenderer(colors=terminal, exception_formatter=plain)]
    else:
        rendering = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    common: list[Processor] = [structlog.processors.add_log_level, structlog.processors.TimeStamper("iso", utc=True)]
    structlog.configure([*common, *rendering], logger_factory=structlog.WriteLoggerFactory(sys.stderr))
    # Libraries log through the standard library, and their lines must have the same form.
    foreign = structlog.stdlib.ProcessorFormatter(
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *rendering], foreign_pre_chain=common
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(foreign)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
