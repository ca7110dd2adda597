"""A wholesaler's models, for Django's own admin site to show. It runs in the applications' virtual environment."""
