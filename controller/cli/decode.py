"""`pitwatch decode`."""

import sys
from functools import partial
from io import BufferedReader
from pathlib import Path

import click
import msgspec

from controller.registers.barcodes import load_barcodes
from controller.technician.decoding import DECODERS, decode_capture


@click.command()
@click.argument("device", type=click.Choice(list(DECODERS), case_sensitive=False))
@click.argument("file", type=click.File("rb"))
@click.option("--codes", type=click.Path(path_type=Path), metavar="CSV", help="Barcodes, to show scans as cards.")
def decode(device: str, file: BufferedReader, codes: Path | None) -> None:
    """Print the raw bytes that a device sent as JSON Lines.

    FILE comes from `pitwatch run --capture` or any serial logger; - is standard input.
    """
    barcodes = load_barcodes(codes) if codes else {}
    for lines in decode_capture(device, iter(partial(file.read1, 2**16), b""), barcodes):
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(lines))
        sys.stdout.buffer.flush()  # the bytes may be coming from a live port
