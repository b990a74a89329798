"""What a shared server adds: a public address, a proxy, mail and a place for files."""

import json
import os
import sys
from urllib.parse import urlsplit

from logitweb.settings.folder import DATA_DIR

SITE_URL = os.environ.get("LOGITWEB_URL", "").rstrip("/").lower()
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    sys.exit("LOGITWEB_URL must be an address with no path, such as https://logit.example.org")

ALLOWED_HOSTS = ["127.0.0.1", "localhost", *filter(None, [_site.hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []

_https = _site.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = _site.netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
# Under the year that browsers' preload lists ask for, so nobody can put the name on them for good.
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
# Whose word on a request's scheme and sender is taken. Anyone else's headers are dropped.
TRUSTED_PROXY = (os.environ.get("LOGITWEB_TRUSTED_PROXY") or "127.0.0.1") if _https else None

EMAIL_HOST = os.environ.get("LOGITWEB_MAIL_HOST", "")
_MAIL_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_mail_security = os.environ.get("LOGITWEB_MAIL_SECURITY") or "starttls"
if _mail_security not in _MAIL_PORTS:
    sys.exit(f"LOGITWEB_MAIL_SECURITY must be one of: {', '.join(_MAIL_PORTS)}")
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail_security == "starttls", _mail_security == "tls"
EMAIL_PORT = int(os.environ.get("LOGITWEB_MAIL_PORT") or _MAIL_PORTS[_mail_security])
EMAIL_HOST_USER = os.environ.get("LOGITWEB_MAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("LOGITWEB_MAIL_PASSWORD", "")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    os.environ.get("LOGITWEB_MAIL_FROM") or f"logitweb@{_site.hostname or 'localhost'}"
)

MEDIA_ROOT = os.environ.get("LOGITWEB_FILES_DIR") or DATA_DIR / "files"
STORAGES = {
    "default": {
        "BACKEND": os.environ.get("LOGITWEB_STORAGE")
        or "django.core.files.storage.FileSystemStorage",
        "OPTIONS": json.loads(os.environ.get("LOGITWEB_STORAGE_OPTIONS") or "{}"),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
