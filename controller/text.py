"""Text for a terminal."""

WIDTH = 100


def plain(text: str) -> str:
    """Names and notes must not steer a terminal, break a line or reverse the text around them."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
