"""The HTTP API."""

from typing import Any

from slc.settings.environment import env

# Requests a minute for an API key that has no limit of its own.
SLC_API_RATE_LIMIT = env.whole("SLC_API_RATE_LIMIT", default=6000)

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["slc.kernel.api.authentication.BearerKeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": [
        "slc.kernel.api.authentication.HasScope",
        "slc.kernel.api.dry_runs.NoFalseDryRun",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["slc.kernel.api.throttling.KeyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["slc.kernel.api.parsers.LimitedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "slc.kernel.api.pagination.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["slc.kernel.api.filtering.FilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "slc.kernel.api.schema.ProblemSchema",
    "EXCEPTION_HANDLER": "slc.kernel.api.problems.answer_problem",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "SLC back office",
    "VERSION": "1",
    "DESCRIPTION": "Amounts are strings in BRL with two decimals. Errors follow RFC 9457.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    # Several resources have a `state` or a `reason`; their values are listed in place, not by name.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "deepLinking": True},
}
