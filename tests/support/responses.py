"""What a response holds, once it is known to have succeeded."""

import csv
import io


def succeeded(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def items(response):
    return succeeded(response)["items"]


def csv_rows(response):
    assert response.headers["content-type"].startswith("text/csv"), response.text
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
