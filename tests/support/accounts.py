import html
import re

PASSWORD = "seven quiet kernels"


def sign_in(client, username, password=PASSWORD, **options):
    form = {"username": username, "password": password}
    return client.post("/sign-in", data=form, follow_redirects=False, **options)


def who_is(client):
    """The username that this client is signed in as, or None."""
    return client.get("/api/v1/me").json().get("username")


def csrf_field(client):
    """The hidden field that a page's forms carry."""
    found = re.search(r'name="csrf-token" content="(\w+)"', client.get("/account").text)
    return {"csrf_token": found[1]}


def shown_secret(response):
    return html.unescape(re.search(r'<code class="secret">(.*?)</code>', response.text)[1])


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}
