"""Names for things, derived from their content."""

from hashlib import blake2b

from google.protobuf.message import Message


def digest(*parts: str | Message) -> str:
    hasher = blake2b(digest_size=16)
    for part in parts:
        data = part.encode() if isinstance(part, str) else part.SerializeToString(deterministic=True)
        hasher.update(len(data).to_bytes(8))
        hasher.update(data)
    return hasher.hexdigest()
