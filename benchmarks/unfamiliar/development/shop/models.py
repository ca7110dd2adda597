from django.db import models


def _choices(*names):
    return [(name, name) for name in names]


class Customer(models.Model):
    name = models.CharField(max_length=80)
    city = models.CharField(max_length=80)
    email = models.EmailField(blank=True)
    credit_limit = models.PositiveIntegerField(default=1000)
    on_hold = models.BooleanField(default=False)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    quantity = models.PositiveIntegerField()
    shipping = models.CharField(max_length=20, choices=_choices("Standard", "Express", "Collection"))
    gift_wrap = models.BooleanField(default=False)
    status = models.CharField(max_length=20, default="Open", editable=False)

    class Meta:
        ordering = ("reference",)

    def __str__(self):
        return self.reference
