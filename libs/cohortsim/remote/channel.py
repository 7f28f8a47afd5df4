"""How a connection is secured, and how errors cross it. Servers and clients share both."""

import re
from typing import Self

import grpc
from pydantic import FilePath, SecretStr, model_validator

from cohortsim import errors
from cohortsim.settings import FromEnvironment

MAX_MESSAGE_BYTES = 32 << 20

# The more particular come first.
STATUSES = {
    errors.NotFoundError: grpc.StatusCode.NOT_FOUND,
    errors.ConflictError: grpc.StatusCode.ALREADY_EXISTS,
    errors.InputError: grpc.StatusCode.INVALID_ARGUMENT,
    errors.UnavailableError: grpc.StatusCode.UNAVAILABLE,
    errors.BudgetSpentError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.IncompleteRunError: grpc.StatusCode.ABORTED,
    errors.CohortsimError: grpc.StatusCode.FAILED_PRECONDITION,
}


class Security(FromEnvironment):
    token: SecretStr | None = None
    # Our own certificate and key, and the authority that signs the other side's.
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    tls_ca: FilePath | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("set both COHORTSIM_TLS_CERT and COHORTSIM_TLS_KEY, or neither")
        if self.token and not re.fullmatch(r"[!-~]+", self.token.get_secret_value().strip()):
            raise ValueError("COHORTSIM_TOKEN must be printable ASCII, with no spaces")
        return self

    @property
    def authorization(self) -> str:
        return f"Bearer {self.token.get_secret_value().strip()}" if self.token else ""

    def pem_files(self) -> tuple[bytes | None, ...]:
        """The authority, the key and the certificate."""
        return tuple(
            path.read_bytes() if path else None for path in (self.tls_ca, self.tls_key, self.tls_cert)
        )

    def channel(self, address: str) -> grpc.Channel:
        options = [
            ("grpc.max_receive_message_length", -1),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1000),
            ("grpc.enable_http_proxy", 0),
        ]
        if self.tls_ca or self.tls_cert:
            return grpc.secure_channel(address, grpc.ssl_channel_credentials(*self.pem_files()), options)
        return grpc.insecure_channel(address, options)


def our_error(error: grpc.RpcError, address: str) -> errors.CohortsimError:
    code, details = error.code(), error.details() or ""
    if code == grpc.StatusCode.UNAUTHENTICATED:
        return errors.CohortsimError(f"{address} refused the token; check COHORTSIM_TOKEN")
    if code == grpc.StatusCode.UNAVAILABLE:
        return errors.UnavailableError(f"{address} is unavailable ({details})")
    known = code != grpc.StatusCode.RESOURCE_EXHAUSTED or "budget" in details
    kind = next((kind for kind, status in STATUSES.items() if status == code and known), None)
    return kind(details) if kind else errors.CohortsimError(f"{address} answered {code.name}: {details}")
