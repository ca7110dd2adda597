"""The Python client of a Deskwise server: `from deskwise import Client, AsyncClient`."""
