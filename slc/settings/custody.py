"""Where the private key is kept. Only workers need the secrets here."""

from custody.configuration import Configuration, Secret
from slc.settings.environment import env

CUSTODY = Configuration(
    # Where the key is: software, pkcs11, vault or aws-kms.
    backend=env.str("SLC_CUSTODY_BACKEND", default="software"),
    # Run as a service for a client: refuse to start unless the backend is vault or aws-kms.
    saas=env.flag("SLC_SAAS", default=False),
    # A file, or a folder of files, with the authorities to which every certificate must chain.
    trust_roots=env.str("SLC_CUSTODY_TRUST_ROOTS", default=""),
    # Seconds to wait for Vault or AWS KMS.
    timeout_seconds=env.seconds("SLC_CUSTODY_TIMEOUT_SECONDS", default=10),
    # software: the folder of key files.
    keys_folder=env.str("SLC_CUSTODY_KEYS_DIR", default=""),
    # software: the password of a key file that has no `<name>.password` beside it.
    key_password=Secret(
        env.str("SLC_CUSTODY_KEY_PASSWORD", default=""), env.str("SLC_CUSTODY_KEY_PASSWORD_FILE", default="")
    ),
    # pkcs11: the path of the HSM's module.
    pkcs11_module=env.str("SLC_PKCS11_MODULE", default=""),
    # pkcs11: the token's label, its serial, or both.
    pkcs11_token_label=env.str("SLC_PKCS11_TOKEN_LABEL", default=""),
    pkcs11_token_serial=env.str("SLC_PKCS11_TOKEN_SERIAL", default=""),
    # pkcs11: the user's PIN.
    pkcs11_pin=Secret(env.str("SLC_PKCS11_PIN", default=""), env.str("SLC_PKCS11_PIN_FILE", default="")),
    # vault: the server's address.
    vault_address=env.str("SLC_VAULT_ADDR", default=""),
    # vault: the token, or the file in which Vault Agent keeps it fresh.
    vault_token=Secret(env.str("SLC_VAULT_TOKEN", default=""), env.str("SLC_VAULT_TOKEN_FILE", default="")),
    # vault: where the Transit engine is mounted.
    vault_mount=env.str("SLC_VAULT_MOUNT", default="transit"),
    # vault: the namespace, on editions that have them.
    vault_namespace=env.str("SLC_VAULT_NAMESPACE", default=""),
    # vault: a file with the authority of the server's TLS certificate, if it is a private one.
    vault_ca_bundle=env.str("SLC_VAULT_CACERT", default=""),
    # aws-kms: the key's region, if it is not the SDK's default.
    aws_region=env.str("SLC_AWS_KMS_REGION", default=""),
    # aws-kms: a private endpoint, in place of the public one.
    aws_endpoint=env.str("SLC_AWS_KMS_ENDPOINT", default=""),
)
