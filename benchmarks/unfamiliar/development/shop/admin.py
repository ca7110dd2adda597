from django.contrib import admin
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.html import format_html

from .models import Customer, Order


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ("name", "city", "email", "credit_limit", "on_hold", "deliveries")
    search_fields = ("name", "city")

    def deliveries(self, customer):
        return format_html('<a href="{}/hold/">Put on hold</a>', customer.pk)

    def get_urls(self):
        return [path("<int:number>/hold/", self.admin_site.admin_view(self.hold)), *super().get_urls()]

    def hold(self, request, number):
        customer = get_object_or_404(Customer, pk=number)
        customer.on_hold = True
        customer.save()
        self.message_user(request, f"The customer “{customer}” was put on hold.")
        return redirect("admin:shop_customer_changelist")


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("reference", "customer", "quantity", "shipping", "status")
    list_filter = ("shipping", "status")
    autocomplete_fields = ("customer",)
    actions = ("ship",)

    @admin.action(description="Mark selected orders as shipped")
    def ship(self, request, orders):
        self.message_user(request, f"{orders.update(status='Shipped')} order was marked as shipped.")
