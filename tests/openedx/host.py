"""Serves Open edX's own LTI 1.3 views, in an environment that has them and not TensorTutor.

Usage: host.py PORT TOOL_URL FOLDER. Only what the rest of Open edX would supply is made up here:
one course, one graded component, and people named 1 (the teacher) to 7.
"""

import sys
from pathlib import Path
from unittest import mock
from wsgiref.simple_server import make_server

import django
from django.conf import settings
from django.core import management, wsgi
from django.http import JsonResponse
from django.urls import include, path
from opaque_keys.edx.keys import UsageKey

COMPONENT = UsageKey.from_string("block-v1:Sample+DL+2027+type@lti_consumer+block@doubling")
ROLES = {number: "instructor" if number == 1 else "student" for number in range(1, 8)}
gradebook = {}
urlpatterns = []


def start_django(port, folder):
    apps = [f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions")]
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "edx.db"}},
        FEATURES={},
        INSTALLED_APPS=[*apps, "config_models", "django_filters", "lti_consumer", "rest_framework"],
        LMS_ROOT_URL=f"http://127.0.0.1:{port}",
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        MIGRATION_MODULES={"lti_consumer": None},
        OPENEDX_TELEMETRY=[],
        PLATFORM_NAME="Sample",
        DEBUG_PROPAGATE_EXCEPTIONS=True,
        ROOT_URLCONF=__name__,
        SECRET_KEY="for a test on loopback",
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
        USAGE_ID_PATTERN="(?P<usage_id>[^/]+)",
    )
    django.setup()
    management.call_command("migrate", run_syncdb=True, verbosity=0)


def stand_in_for_the_rest():
    def record(user, share, out_of, _comment):
        gradebook[user] = share * out_of

    def members(_course):
        return {n: {"id": n, "username": f"u{n}", "roles": [role]} for n, role in ROLES.items()}

    block = mock.Mock(display_name="Doubling", weight=4, lti_1p3_passport_id=None)
    block.context_id, block.scope_ids.usage_id = str(COMPONENT.course_key), COMPONENT
    block.due = block.start = None
    block.max_score.return_value, block.set_user_module_score = 4, record
    mock.patch.multiple(
        "lti_consumer.plugin.compat",
        batch_get_or_create_externalids=lambda _: {
            n: mock.Mock(external_user_id=str(n)) for n in ROLES
        },
        get_course_members=members,
        get_user_from_external_user_id=str,
        load_block_as_user=lambda _: block,
        load_enough_xblock=lambda _: block,
        merge_course_forum_roles=lambda _, people: people,
        user_has_studio_write_access=lambda *_: True,
    ).start()


def add_component(tool):
    from lti_consumer.models import Lti1p3Passport, LtiConfiguration

    return LtiConfiguration.objects.create(
        config_store=LtiConfiguration.CONFIG_ON_DB,
        location=COMPONENT,
        lti_1p3_launch_url=f"{tool}/lti/launch",
        lti_1p3_oidc_url=f"{tool}/lti/login",
        lti_1p3_passport=Lti1p3Passport.objects.create(lti_1p3_tool_keyset_url=f"{tool}/lti/jwks"),
        lti_advantage_deep_linking_enabled=True,
        lti_advantage_deep_linking_launch_url=f"{tool}/lti/launch",
        lti_advantage_enable_nrps=True,
        version=LtiConfiguration.LTI_1P3,
    )


def state(request, component):
    """What Studio and the course page would show to the person in the query."""
    from lti_consumer import api, data

    def launch():
        number = int(request.GET["person"])
        return data.Lti1p3LaunchData(
            config_id=component.config_id,
            context_id=str(COMPONENT.course_key),
            external_user_id=str(number),
            resource_link_id=str(COMPONENT),
            user_id=number,
            user_role=ROLES[number],
        )

    shown = {"exercise_url": api.get_lti_1p3_content_url(launch()), "gradebook": gradebook}
    return JsonResponse(api.get_lti_1p3_launch_info(launch()) | shown)


def leave_columns_to_the_tool(_request, component):
    component.lti_advantage_ags_mode = "programmatic"
    component.save()
    component.ltiagslineitem_set.all().delete()
    gradebook.clear()
    return JsonResponse({})


if __name__ == "__main__":
    port = int(sys.argv[1])
    start_django(port, Path(sys.argv[3]))
    stand_in_for_the_rest()
    known = {"component": add_component(sys.argv[2])}
    urlpatterns += [
        path("api/", include("lti_consumer.plugin.urls")),
        path("state", state, known),
        path("programmatic", leave_columns_to_the_tool, known),
    ]
    make_server("127.0.0.1", port, wsgi.get_wsgi_application()).serve_forever()
