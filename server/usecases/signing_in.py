"""Passwords, the limits on guessing them, and the links that sign the owner in."""

import ipaddress
import threading
import unicodedata

from werkzeug.security import check_password_hash, generate_password_hash

from tmx.errors import InputError
from tmx.store.accounts.attempts import count_attempt, pardon
from tmx.store.accounts.credentials import Kind, digest_of, holder_of, issue, withdraw
from tmx.store.accounts.users import User, name_key, user_named
from tmx.store.database import Store

LINK_PATH = "/sign-in/link"
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1000
_LONGEST_READ = 4 * LONGEST_PASSWORD
SCRYPT = "scrypt:32768:8:3"

TRIES = 5
"""For one name from one address, or from one browser that has signed in before."""
TRIES_FROM_AN_ADDRESS = 30
TRIES_FOR_A_NAME = 50

# Each takes 32 MiB and a core.
_hashing = threading.Semaphore(2)


def hash_of(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"a password is {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in password):
        raise InputError("the password holds a control character, or is not UTF-8")
    with _hashing:
        return generate_password_hash(_normal(password), SCRYPT)


def check_password(store: Store, name: str, password: str, address: str, browser: str = "") -> User | None:
    """A name that nobody has takes as long, and is limited alike. Raises TooManyAttempts.

    `browser` is the secret that an earlier sign-in left there. A user's own browser is counted by itself,
    so that nobody's guesses can lock it out.
    """
    # Normalising takes a time that grows with the square of the length.
    name, password = name[:_LONGEST_READ], password[:_LONGEST_READ]
    user, known = user_named(store, name), holder_of(store, Kind.BROWSER, browser)
    if user and known and known.user_id == user.id:
        own = f"browser {digest_of(browser)}"
        limits = {own: TRIES}
    else:
        # As a digest, since people type passwords there too.
        who, network = digest_of(name_key(name)), _network_of(address)
        own = f"name {who} from {network}"
        limits = {own: TRIES, f"from {network}": TRIES_FROM_AN_ADDRESS, f"name {who}": TRIES_FOR_A_NAME}
    attempt = count_attempt(store, limits)
    with _hashing:
        if not (user and user.password_hash and not user.disabled):
            generate_password_hash(_normal(password), SCRYPT)
            return None
        if not check_password_hash(user.password_hash, _normal(password)):
            return None
    pardon(store, attempt, own)
    return user


def owner_link(store: Store, address: str) -> str:
    return f"{address.rstrip('/')}{LINK_PATH}?code={issue(store, Kind.LINK, None)}"


def redeem_link(store: Store, code: str) -> bool:
    return holder_of(store, Kind.LINK, code) is not None and withdraw(store, Kind.LINK, code)


def _normal(password: str) -> str:
    """Keyboards differ in how they spell ğ."""
    return unicodedata.normalize("NFKC", password)


def _network_of(address: str) -> str:
    """One IPv6 customer has all the addresses of a /64."""
    try:
        host = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(host.ipv4_mapped or ipaddress.ip_network((int(host), 64), strict=False))
