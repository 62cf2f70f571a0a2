"""The server's certificate: the organiser's own, or a self-signed one that is made once."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from arena_tournament.model.errors import InputError
from arena_tournament.remote.endpoint import Endpoint, is_ip
from arena_tournament.store.private import write_private
from arena_tournament.text.terminal import notify

#: The longest that Apple's systems accept.
_LIFETIME = timedelta(days=825)
_RENEWAL_MARGIN = timedelta(days=7)
_CLOCK_SKEW = timedelta(days=1)
_OWN_NAMES = ("localhost", "127.0.0.1", "::1")
_PEM = serialization.Encoding.PEM


class Identity(NamedTuple):
    key: bytes
    chain: bytes
    #: The file that bots must be given, if no authority has signed the certificate.
    to_trust: Path | None


def identity_of(endpoint: Endpoint, folder: Path) -> Identity | None:
    """Finds the key and certificate, or None without TLS. A self-signed one is kept in `folder`."""
    host = endpoint.public_host
    if endpoint.tls_files:
        identity, certificate = _read(*endpoint.tls_files)
        if not _covers(certificate, host):
            who, advice = f"bots that dial {host}", "dial with --public-address"
            _warn_of_other_host(endpoint.tls_files[0], certificate, who, advice)
        return identity
    return _self_signed(folder, host) if endpoint.self_signed else None


def site_files(endpoint: Endpoint, folder: Path) -> tuple[Path, Path] | None:
    """Gives a web site's checked certificate and key as files, or None without TLS."""
    host = endpoint.public_host
    if endpoint.self_signed:
        _self_signed(folder, host)
        return _kept_in(folder)
    if endpoint.tls_files and not _covers(certificate := _read(*endpoint.tls_files)[1], host):
        who, advice = f"browsers that open {host}", "open with --url"
        _warn_of_other_host(endpoint.tls_files[0], certificate, who, advice)
    return endpoint.tls_files


def _warn_of_other_host(file: Path, certificate: x509.Certificate, who: str, advice: str) -> None:
    names = ", ".join(_names(certificate)) or "no host"
    notify(f"warning: {file} is for {names}, so {who} will refuse it. Say what they {advice}.")


def _kept_in(folder: Path) -> tuple[Path, Path]:
    return folder / "certificate.pem", folder / "key.pem"


def _self_signed(folder: Path, host: str) -> Identity:
    files = _kept_in(folder)
    names = [*_OWN_NAMES, host]
    if replaces := files[0].exists():
        with suppress(InputError):
            identity, certificate = _read(*files)
            lasts = certificate.not_valid_after_utc > datetime.now(UTC) + _RENEWAL_MARGIN
            if lasts and _covers(certificate, host):
                return identity
            names += _names(certificate)
    key = ec.generate_private_key(ec.SECP256R1())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_private(files[1], _key_bytes(key))
        write_private(files[0], _sign(key, list(dict.fromkeys(names))).public_bytes(_PEM))
    except OSError as error:
        raise InputError(f"cannot keep a certificate in {folder}: {error.strerror}") from error
    if replaces:
        notify(f"warning: {files[0]} no longer served for {host}. Give the bots the new one.")
    return _read(*files)[0]


def _sign(key: ec.EllipticCurvePrivateKey, hosts: list[str]) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Tabletop Arena")])
    start, serial = datetime.now(UTC) - _CLOCK_SKEW, x509.random_serial_number()
    names = [x509.IPAddress(ip_address(h)) if is_ip(h) else x509.DNSName(h) for h in hosts]
    return (
        x509.CertificateBuilder(name, name, key.public_key(), serial, start, start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        # Rust's TLS refuses a server whose certificate is an authority's.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )


def _read(certificate_file: Path, key_file: Path) -> tuple[Identity, x509.Certificate]:
    """Checks the pair, because gRPC would only fail to listen."""
    try:
        chain, key_text = certificate_file.read_bytes(), key_file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    try:
        certificate = x509.load_pem_x509_certificates(chain)[0]
    except ValueError:
        raise InputError(f"{certificate_file} holds no certificate in PEM") from None
    try:
        key = serialization.load_pem_private_key(key_text, None)
    except TypeError:
        raise InputError(f"{key_file} has a passphrase; give a key without one") from None
    except (ValueError, UnsupportedAlgorithm):
        raise InputError(f"{key_file} holds no private key in PEM") from None
    if not isinstance(key, ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey):
        raise InputError(f"{key_file} is of a kind that gRPC cannot use; give an RSA or ECDSA key")
    if key.public_key() != certificate.public_key():
        raise InputError(f"{key_file} is not the key of {certificate_file}")
    if certificate.not_valid_after_utc < datetime.now(UTC):
        raise InputError(f"{certificate_file} expired on {certificate.not_valid_after_utc:%F}")
    to_trust = certificate_file if certificate.issuer == certificate.subject else None
    return Identity(_key_bytes(key), chain, to_trust), certificate


def _key_bytes(key: ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey) -> bytes:
    return key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def _names(certificate: x509.Certificate) -> list[str]:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    addresses = names.get_values_for_type(x509.IPAddress)
    return [*names.get_values_for_type(x509.DNSName), *map(str, addresses)]


def _covers(certificate: x509.Certificate, host: str) -> bool:
    fitting = {str(ip_address(host))} if is_ip(host) else {host, f"*.{host.partition('.')[2]}"}
    return not {name.lower() for name in fitting}.isdisjoint(map(str.lower, _names(certificate)))
