"""A user's text as a file name or a spreadsheet cell."""

import re
import unicodedata

MANIFEST_FILE = "manifest.csv"
SHEET_STEM = "contact-sheet"
UNSAFE = re.compile(
    r"""[%/\\:*?"<>|\x00-\x1f\x7f\ud800-\udfff]"""  # in a path, on some system
    r"|^[.=+\-@ ]|[. ]\Z"  # a hidden file, a formula, or an ending that Windows drops
    r"|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z))."  # Windows' devices
    rf"|^(?={re.escape(MANIFEST_FILE)}\Z|{SHEET_STEM}.*\.jpg\Z).",
    re.IGNORECASE,
)


def safe_name(text: str) -> str:
    """`text` with what is unsafe written as %XX, so that different texts keep different names."""
    return UNSAFE.sub(_percent_encoded, unicodedata.normalize("NFC", text))


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogateescape"))
