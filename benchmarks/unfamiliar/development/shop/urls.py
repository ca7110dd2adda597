from django.contrib import admin
from django.contrib.auth import get_user_model, login
from django.shortcuts import redirect
from django.urls import path


def start(request, page=""):
    """Signs the clerk in, so that a task begins on its first page."""
    login(request, get_user_model().objects.get(username="clerk"))
    return redirect(f"/admin/{page}")


urlpatterns = [path("admin/", admin.site.urls), path("start/", start), path("start/<path:page>", start)]
