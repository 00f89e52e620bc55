from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rail", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="attestation",
            name="known",
            field=models.JSONField(blank=True, db_default={}, default=dict),
        ),
    ]
