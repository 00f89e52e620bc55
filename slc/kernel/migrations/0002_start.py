from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("kernel", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Start",
            fields=[
                ("work", models.CharField(primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField()),
            ],
        ),
    ]
