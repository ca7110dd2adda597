from django.contrib import admin

from .models import Customer, Order


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ("name", "city", "email", "credit_limit", "on_hold")
    search_fields = ("name", "city")


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("reference", "customer", "quantity", "shipping", "status")
    list_filter = ("shipping", "status")
    autocomplete_fields = ("customer",)
    actions = ("ship",)

    @admin.action(description="Mark selected orders as shipped")
    def ship(self, request, orders):
        self.message_user(request, f"{orders.update(status='Shipped')} order was marked as shipped.")
