"""How much the stack takes from any client or file. docs/formats.md lists these."""

from askfirst_core.errors import AskfirstError, Code

MAX_INSTRUCTION_CHARS = 500
MAX_NAME_CHARS = 100
MAX_TEXT_CHARS = 2000  # Of a question, a reason or an option's description.
MAX_THINGS = 100  # Objects and places together.
MAX_OPTIONS = 100
MAX_PIXELS = 25_000_000
MAX_PICTURE_BYTES = 8_000_000


def require_few_pixels(what: str, pixels: float, code: Code = Code.BAD_INPUT) -> None:
    """To be called with the size that a header states, before anything is decoded."""
    if pixels > MAX_PIXELS:
        raise AskfirstError(code, f"{what} is larger than the limit of {MAX_PIXELS // 10**6} megapixels.")
