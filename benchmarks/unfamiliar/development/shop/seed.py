"""Makes the database: `python -m shop.seed`."""

import django
from django.apps import apps
from django.core.management import call_command

CUSTOMERS = {
    "Alder Foods": "Leeds",
    "Birch Tools": "Porto",
    "Cedar Print": "Ghent",
    "Hazel Textiles": "Lyon",
    "Larch Ltd": "Cork",
    "Larkspur Garden": "Turin",
    "Maple Dental": "Graz",
    "Marlow Bikes": "Leeds",
    "Rowan Freight": "Malmo",
}

django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)
apps.get_model("auth.User").objects.create_superuser("clerk")
for number, (name, city) in enumerate(CUSTOMERS.items(), 1):
    email = f"office@{name.split()[0].lower()}.example"
    customer = apps.get_model("shop.Customer").objects.create(name=name, city=city, email=email)
    shipping = "Standard" if number % 3 else "Express"
    customer.order_set.create(reference=f"SO-{1040 + number}", quantity=number * 7, shipping=shipping)
