"""Where alerts and events are sent."""

from slc.settings.environment import AN_ADDRESS, env

# The mail server: smtp+tls://user:password@host:587. Empty sends no e-mail.
EMAIL_URL = env.str("EMAIL_URL", default="")
# The sender of that e-mail.
DEFAULT_FROM_EMAIL = env.str("SLC_EMAIL_FROM", default="slc@localhost")
# Addresses that get every role's alerts. Staff with an address get those of their own roles anyway.
SLC_ALERT_EMAILS = env.entries("SLC_ALERT_EMAILS", separators=",;")
# The least severity that goes by e-mail: info, warning, error or critical.
SLC_ALERT_EMAIL_SEVERITY = env.str("SLC_ALERT_EMAIL_SEVERITY", default="warning").strip().lower()
# Incoming webhooks that take {"text": ...}, as Slack's, Mattermost's and Google Chat's do.
SLC_ALERT_CHAT_URLS = env.entries("SLC_ALERT_CHAT_URLS")
# The least severity that goes to chat.
SLC_ALERT_CHAT_SEVERITY = env.str("SLC_ALERT_CHAT_SEVERITY", default="error").strip().lower()
# The address at which staff reach the product, for the links in alerts.
SLC_PUBLIC_URL = env.str("SLC_PUBLIC_URL", default="").rstrip("/")
# An outside monitor's address, called after each good tick. Its silence is the alarm.
SLC_HEARTBEAT_URL = env.str("SLC_HEARTBEAT_URL", default="")
# Let webhooks go to plain HTTP and to private addresses.
SLC_WEBHOOK_ALLOW_PRIVATE = env.flag("SLC_WEBHOOK_ALLOW_PRIVATE", default=False)

EMAIL_TIMEOUT = 10
if EMAIL_URL:
    globals().update(env.read("EMAIL_URL", env.email_url_config, AN_ADDRESS))
