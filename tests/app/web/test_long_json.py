import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel

from tensortutor.app.web.long_json import as_long_json


class Row(BaseModel):
    name: str


class Long(BaseModel):
    rows: list[Row]
    first: Row
    numbers: list[int]


@pytest.mark.parametrize("count", [0, 1, 1000, 2001])
def test_the_pieces_make_up_the_same_json(count):
    rows = [Row(name=f'Zoë "]{n}') for n in range(count)]
    long, app = Long(rows=rows, first=Row(name="a"), numbers=range(count)), FastAPI()
    app.get("/")(lambda: as_long_json(long))
    assert TestClient(app).get("/").text == long.model_dump_json()
