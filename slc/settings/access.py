"""Who may sign in, and how; and what keeps a session safe on its way."""

from slc.settings.environment import env

# Serve over HTTPS only: redirect to it, send HSTS, and mark cookies as secure.
SLC_HTTPS = env.flag("SLC_HTTPS", default=True)
# How many of your own proxies stand before the web server and set X-Forwarded-For and -Proto.
SLC_PROXY_COUNT = env.whole("SLC_PROXY_COUNT", default=0)
# Hours after signing in at which a session ends.
SLC_SESSION_HOURS = env.whole("SLC_SESSION_HOURS", default=12, least=1)

# The OpenID Connect provider's issuer address. Empty turns that way of signing in off.
SLC_OIDC_ISSUER = env.str("SLC_OIDC_ISSUER", default="")
# The client that the provider knows this product as.
SLC_OIDC_CLIENT_ID = env.str("SLC_OIDC_CLIENT_ID", default="")
SLC_OIDC_CLIENT_SECRET = env.str("SLC_OIDC_CLIENT_SECRET", default="")
# The provider's name, as the sign-in button shows it.
SLC_OIDC_NAME = env.str("SLC_OIDC_NAME", default="OpenID Connect")
# Believe the provider's e-mail addresses even though it sends no `email_verified` claim.
SLC_OIDC_TRUST_EMAIL = env.flag("SLC_OIDC_TRUST_EMAIL", default=False)

# No variable turns these two off; only `slc.settings.loopback` does.
SLC_TOTP_REQUIRED = True
SLC_REFUSE_WEAK_KEYS = True

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SLC_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Probes and scrapers reach the web server itself, behind the proxy that ends TLS.
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if SLC_PROXY_COUNT else None
ALLAUTH_TRUSTED_PROXY_COUNT = SLC_PROXY_COUNT
SESSION_COOKIE_AGE = SLC_SESSION_HOURS * 3600

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
LOGOUT_REDIRECT_URL = "admin:login"
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

# The cache holds failed sign-ins and spent one-time codes. It is a table, so that losing Redis neither
# locks staff out nor lifts the limits.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "access_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 1_000_000},
    }
}

ACCOUNT_ADAPTER = "slc.kernel.access.adapters.AccountAdapter"
ACCOUNT_FORMS = {"login": "slc.kernel.access.signin.SignInForm"}
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# Only failures count, since a whole office may sign in from one address within a minute.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "20/m/ip,5/5m/key"}

MFA_TOTP_ISSUER = "SLC"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_RECOVERY_CODES_SHOW_ONCE = True

SOCIALACCOUNT_ADAPTER = "slc.kernel.access.adapters.ProviderAdapter"
# A form could not be redirected to the provider, under the Content-Security-Policy.
SOCIALACCOUNT_LOGIN_ON_GET = True
