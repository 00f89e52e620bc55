"""Who may use each route, written out by hand. It is the statement that the scopes are checked against.

Each letter is a role, or an administrator with none. In the API each has
a key with all the scopes that they hold.
"""

LETTERS = {
    "O": "operator",
    "A": "approver",
    "C": "compliance",
    "K": "custodian",
    "U": "auditor",
    "L": "legal",
    "I": "integrator",
    "X": "administrator",
}
STAFF, NOBODY = "OACKULIX", ""
# `-` is a visitor with no login and no key.
ANYONE = STAFF + "-"

# For each admin page: who reads it, who adds, changes and deletes, and who runs each command.
ADMIN = {
    "access/apikey": {"read": "UX", "issue revoke": "X"},
    "access/member": {
        "read role_table": "UX",
        "create change_roles change_email set_password reset_second_factor deactivate reactivate": "X",
    },
    "alerts/alert": {"read": STAFF, "acknowledge": "OACKLIX"},
    "audit/dailyseal": {"read verify": "UX"},
    "audit/entry": {"read export_csv export_xlsx": "UX"},
    "audit/seal": {"read": "UX"},
    "cjur/configuration": {"read draft try_out publish roll_back load_table": "LX"},
    "cjur/courtperiod": {"read add change delete": "LX"},
    "cjur/delivery": {"read": "LX"},
    "cjur/processing": {"read decide retry reread overview": "LX"},
    "cjur/review": {"read": "LX"},
    "cjur/sentence": {"read": "LX"},
    "collectives/anomaly": {"read": "OACUIX", "qualify": "OAIX"},
    "collectives/collective": {
        "read template": "OACUIX",
        "upload confirm withdraw settle": "OIX",
        "approve": "AX",
        "discard": "OAIX",
        "refused_rows": "OACIX",
    },
    "custody/certificate": {"read download": "OAKUX", "register activate cancel_activation revoke": "KX"},
    "custody/nucleacertificate": {"read download": "OAKUX", "register withdraw": "KX"},
    "kernel/heartbeat": {"read": "OAUX"},
    "operations/case": {"read": "OACUIX", "reissue replace": "OIX", "waive unfreeze": "AX"},
    "operations/merchantblock": {"read block lift": "C"},
    "operations/operation": {
        "read export_csv export_xlsx": "OACUIX",
        "enter fill cancel suspend resume correct settle": "OIX",
        "validate": "OAIX",
        "place_compliance_hold lift_compliance_hold": "C",
        "unpark decline": "OX",
        "clear_contradiction": "AX",
    },
    "outbox/event": {"read": "UIX"},
    "rail/answer": {"read": "OAUX", "send_again": "OX"},
    "rail/attestation": {"read": "OAUX", "approve": "AX", "decline": "OAX"},
    "rail/calendarexception": {"read": "OAUX", "add change delete": "OX"},
    "rail/deadletter": {"read download": "OAUX", "replay resolve": "OX"},
    "rail/file": {
        "read download": "OAUX",
        "retransmit mark_sent record_outcome upload dispatch resend poll": "OX",
    },
    "rail/institution": {"read": "OAUX", "change": "X"},
    "rail/transfer": {"read": "OAUX", "unpark decline": "OX", "clear_contradiction": "AX"},
    "rail/window": {"read": "OAUX", "add change delete pause unpause extend switch_transport": "OX"},
    "reconciliation/cycle": {
        "read days statement export_csv export_xlsx": "OAUX",
        "enter": "OX",
        "pack": "UX",
    },
    "reconciliation/divergence": {
        "read export_csv export_xlsx": "OAUX",
        "qualify": "AX",
        "assign note": "OAX",
        "dispute": "OX",
    },
    "reconciliation/position": {"read": "OAUX"},
    "reconciliation/report": {"read original": "OAUX", "upload": "OX", "approve": "AX", "discard": "OAX"},
    "reconciliation/sentfile": {"read export_csv export_xlsx original": "OAUX"},
    "reconciliation/trace": {"read export_csv export_xlsx": "OAUX", "ask": "OX"},
    "webhooks/delivery": {"read replay": "IX"},
    "webhooks/subscription": {"read subscribe edit pause resume replay rotate_secret unsubscribe": "IX"},
}

# Under /api/v1/: who may call each of these routes, by method.
API = {
    "get": {
        "asyncapi schema docs": ANYONE,
        "alerts alerts/*": STAFF,
        "operations operations/* operations/*/chain corrections corrections/* nuliquids/* windows": "OACUIX",
        "collectives collectives/* anomalies anomalies/* allotments allotments/* imports/template": "OACUIX",
        "collectives/*/refused-rows": "OACUIX",
        "merchant-blocks merchant-blocks/*": "C",
        "files files/* files/*/content files/*/outcomes": "OAUX",
        "dead-letters dead-letters/* dead-letters/*/content": "OAUX",
        "cycles cycles/* divergences divergences/*": "OAUX",
        "certificates certificates/* nuclea-certificates nuclea-certificates/*": "OAKUX",
        "events": "UIX",
        "webhooks webhooks/* webhook-deliveries webhook-deliveries/*": "IX",
        "cjur/processamentos cjur/processamentos/* cjur/entregas cjur/entregas/* cjur/processos/*": "LX",
        "cjur/configuracoes cjur/configuracoes/* cjur/configuracoes/*/diferencas cjur/visao-geral": "LX",
    },
    "post": {
        "alerts/*/acknowledge": "OACKLIX",
        "operations operations/*/cancel operations/*/correct operations/*/fill operations/*/settle": "OIX",
        "corrections/*/reissue nuliquids/*/ask imports": "OIX",
        "collectives collectives/*/confirm collectives/*/settle collectives/*/withdraw": "OIX",
        "operations/*/suspend operations/*/resume": "OCIX",
        "operations/*/validate collectives/*/discard anomalies/*/qualify": "OAIX",
        "corrections/*/unfreeze corrections/*/waive collectives/*/approve divergences/*/qualify": "AX",
        "merchant-blocks merchant-blocks/*/lift": "C",
        "operations/*/unpark operations/*/decline recovery/dispatch recovery/resend recovery/poll": "OX",
        "files/*/retransmit dead-letters/*/replay dead-letters/*/resolve": "OX",
        "certificates certificates/*/activate certificates/*/cancel-activation certificates/*/revoke": "KX",
        "nuclea-certificates nuclea-certificates/*/withdraw": "KX",
        "webhooks webhooks/*/replay webhooks/*/rotate-secret webhook-deliveries/*/replay": "IX",
        "cjur/processamentos/*/revisar cjur/processamentos/*/reprocessar cjur/configuracoes": "LX",
        "cjur/configuracoes/*/publicar cjur/configuracoes/*/reverter cjur/configuracoes/*/testar": "LX",
    },
    "patch": {"webhooks/*": "IX"},
    "delete": {"webhooks/*": "IX"},
}

# Every other route, with the method that uses it.
OTHER = {
    "get /": ANYONE,
    "get /healthz": ANYONE,
    "get /readyz": ANYONE,
    "get /metrics": "X",
    "get /api/v1/.*/": ANYONE,
    # It takes a signature, which no login or key stands in for.
    "post /cjur/webhook/": NOBODY,
    "post /i18n/setlang/": ANYONE,
    "get /admin/login/": ANYONE,
    # With no provider configured these two are not there.
    "get /accounts/*/login/": ANYONE,
    "get /accounts/*/callback/": ANYONE,
    # Only a sign-in that has passed its password reaches it.
    "get /accounts/2fa/code/": STAFF,
    "get /accounts/logout/": STAFF,
    "get /accounts/confirm/": STAFF,
    "get /accounts/2fa/": STAFF,
    "get /accounts/2fa/confirm/": STAFF,
    "get /accounts/2fa/activate/": STAFF,
    "get /accounts/2fa/deactivate/": STAFF,
    "get /accounts/2fa/recovery/": STAFF,
    "get /accounts/2fa/recovery/new/": STAFF,
    "get /admin/": STAFF,
    "get /admin/search/": STAFF,
    "get /admin/logout/": ANYONE,
    "get /admin/password_change/": STAFF,
    "get /admin/password_change/done/": STAFF,
    "get /admin/jsi18n/": STAFF,
    "get /admin/*/": STAFF,
    "get /admin/*": STAFF,
}
