"""The recorder's icon and menu in the tray."""
