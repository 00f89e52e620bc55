"""Django itself: apps, database, templates and languages."""

from urllib.parse import urlsplit

from slc.settings.environment import AN_ADDRESS, ASSETS_DIR, env, only

# Signs sessions and forms. Long, random, and the same on every machine.
SECRET_KEY = env.str("SECRET_KEY")
# The host names under which the product is served.
ALLOWED_HOSTS = env.entries("ALLOWED_HOSTS")
# The PostgreSQL database, which holds all state.
_DATABASE = env.read("DATABASE_URL", env.db_url_config, AN_ADDRESS)
DATABASES = {"default": {**_DATABASE, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
# Seconds after which a connection whose other machine gives no sign is dropped. Linux alone takes two hours.
SLC_CONNECTION_TIMEOUT_SECONDS = env.whole("SLC_CONNECTION_TIMEOUT_SECONDS", default=60, least=6)
KEEPALIVE = {
    "keepalives_idle": SLC_CONNECTION_TIMEOUT_SECONDS // 2,
    "keepalives_interval": SLC_CONNECTION_TIMEOUT_SECONDS // 6,
    "keepalives_count": 3,
    "tcp_user_timeout": SLC_CONNECTION_TIMEOUT_SECONDS * 1000,
}
DATABASES["default"]["OPTIONS"] = {
    # Compiling a query costs more than any of ours takes to run.
    "options": "-c jit=off",
    **KEEPALIVE,
    # A parameter in the URL replaces any of these.
    **_DATABASE.get("OPTIONS", {}),
}
# Redis wakes workers and counts requests. Losing it loses no work.
REDIS_URL = env.read("REDIS_URL", only(str, lambda url: urlsplit(url).port != 0), AN_ADDRESS)

DEBUG = False
ROOT_URLCONF = "slc.site.urls"
WSGI_APPLICATION = "slc.site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "slc.site",
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "slc.site.admin_app.OfficeConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "pgtrigger",
    "rest_framework",
    "rest_framework_api_key",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django_celery_beat",
    "slc.kernel",
    "slc.kernel.access",
    "slc.kernel.audit",
    "slc.kernel.outbox",
    "slc.kernel.alerts",
    "slc.kernel.webhooks",
    "custody",
    "operations.rail",
    "operations.rail.archive",
    "operations",
    "operations.collectives",
    "reconciliation",
    "cjur",
]

MIDDLEWARE = [
    "slc.kernel.middleware.keep_method_on_redirect",
    "django.middleware.security.SecurityMiddleware",
    "slc.kernel.middleware.own_host_only",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "slc.kernel.middleware.refuse_nul",
    "slc.kernel.middleware.limit_uploads",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "slc.kernel.access.signin.RequireSecondFactor",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Static files are served from where they are installed, so a deployment has no collecting step.
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# The language of a browser that asks for neither of the two.
LANGUAGE_CODE = env.str("SLC_LANGUAGE", default="pt-br").strip().replace("_", "-").lower()
LANGUAGES = [("pt-br", "Português (Brasil)"), ("en", "English")]
FORMAT_MODULE_PATH = "slc.kernel.formats"
TIME_ZONE = "America/Sao_Paulo"
USE_TZ = True

# Only the demo's settings name a file here; see `slc.kernel.clock`.
SLC_CLOCK_FILE: str | None = None
