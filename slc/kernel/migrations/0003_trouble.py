from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("kernel", "0002_start"),
    ]

    operations = [
        migrations.CreateModel(
            name="Trouble",
            fields=[
                ("step", models.CharField(primary_key=True, serialize=False)),
                ("since", models.DateTimeField()),
            ],
        ),
    ]
