"""A fleet's models, for Flask-AppBuilder's own views to show: `python fleet.py DATABASE PORT`.

It runs in the applications' virtual environment.
"""

import sys

from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Boolean, Column, ForeignKey, Integer, String
from sqlalchemy.orm import relationship

_GARAGES = ("Airport", "Eastfield", "Harbour", "Harrow Lane", "Old Mill")
_VEHICLES = {"KD-204": "Transit", "KD-317": "Sprinter", "LM-558": "Kangoo", "LM-702": "Ducato", "PT-119": "Caddy"}


class Garage(Model):
    __tablename__ = "garage"
    id = Column(Integer, primary_key=True)
    name = Column(String(50), nullable=False)

    def __repr__(self):
        return self.name


class Vehicle(Model):
    __tablename__ = "vehicle"
    id = Column(Integer, primary_key=True)
    plate = Column(String(20), unique=True, nullable=False)
    make = Column(String(50), nullable=False)
    mileage = Column(Integer)
    leased = Column(Boolean, default=False)
    garage_id = Column(Integer, ForeignKey("garage.id"), nullable=False)
    garage = relationship(Garage)


class GarageView(ModelView):
    datamodel = SQLAInterface(Garage)


class VehicleView(ModelView):
    datamodel = SQLAInterface(Vehicle)
    list_columns = add_columns = edit_columns = ["plate", "make", "garage", "mileage", "leased"]  # noqa: RUF012


def main(path, port):
    site = Flask("fleet")
    site.config.update(
        APP_NAME="Fleet office",
        SECRET_KEY="only for a throwaway site on loopback",
        SQLALCHEMY_DATABASE_URI=f"sqlite:///{path}",
        AUTH_ROLE_PUBLIC="Admin",
        FAB_ADD_SECURITY_VIEWS=False,
    )
    with site.app_context():
        database = SQLA(site)
        builder = AppBuilder(site, database.session)
        Model.metadata.create_all(database.engine)
        builder.add_view(VehicleView, "Vehicles", category="Fleet")
        builder.add_view(GarageView, "Garages", category="Fleet")
        for number, (name, (plate, make)) in enumerate(zip(_GARAGES, _VEHICLES.items(), strict=True), 1):
            database.session.add(Vehicle(plate=plate, make=make, mileage=number * 11300, garage=Garage(name=name)))
        database.session.commit()
    site.run("127.0.0.1", int(port))


if __name__ == "__main__":
    main(*sys.argv[1:])
