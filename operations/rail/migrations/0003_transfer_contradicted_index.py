from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
        ("rail", "0002_attestation_known"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="transfer",
            index=models.Index(
                condition=models.Q(("contradicted", True)), fields=["state"], name="transfer_contradicted"
            ),
        ),
    ]
