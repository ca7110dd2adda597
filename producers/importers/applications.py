"""What to file knowledge under, where a tool names only a process that stands in for the application."""

from deskwise.schemas.names import app_name

UNKNOWN_APP = "desktop"
"""For a format that has no place for an application's name, imported without `--app`."""

_HOSTS = frozenset(
    {"applicationframehost", "msedgewebview2", "rundll32", "dllhost", "java", "javaw", "python", "pythonw", "electron"}
)
_SHELLS = frozenset(
    {"explorer", "shellexperiencehost", "startmenuexperiencehost", "searchapp", "searchhost", "dock", "spotlight"}
)


def is_host(app: str) -> bool:
    """It shows the windows of many applications."""
    return app_name(app) in _HOSTS


def is_shell(app: str) -> bool:
    """It is how people get to an application."""
    return app_name(app) in _SHELLS
