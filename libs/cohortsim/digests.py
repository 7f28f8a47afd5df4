"""Names for things, derived from their content."""

from functools import cache
from hashlib import blake2b
from pathlib import Path

from google.protobuf.message import Message


def digest(*parts: str | Message) -> str:
    hasher = blake2b(digest_size=16)
    for part in parts:
        data = part.encode() if isinstance(part, str) else part.SerializeToString(deterministic=True)
        hasher.update(len(data).to_bytes(8))
        hasher.update(data)
    return hasher.hexdigest()


@cache
def code_digest(*folders: str) -> str:
    """Names the code in some of the package's folders, so that work done by other code is never reused."""
    package = Path(__file__).parent
    files = (path for folder in folders for path in sorted((package / folder).rglob("*.*")))
    return digest(
        *(
            path.read_text(encoding="utf-8")
            for path in files
            if path.suffix in (".py", ".scm", ".toml", ".txt", ".j2")
        )
    )
