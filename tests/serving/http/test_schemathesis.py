import os

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.serving.site import ADMIN, Site, bearer
from tests.sinks.evidence import shown

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 10))


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("schemathesis")) as site:
        yield site


@pytest.mark.parametrize("mode", GenerationMode)
def test_no_generated_request_causes_a_server_error_or_a_dead_letter(own_site, mode, caplog):
    # The stream never ends, so its parameters are tried through /v1/changes, which shares their code.
    schema = schemathesis.openapi.from_url(f"{own_site.url}/openapi.json").exclude(path_regex="updates|healthz")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) >= 12
    for number, operation in enumerate(operations):
        entry_id = own_site.teach(shown(f"{mode}{number}", steps=[f"{mode} {number}"]))

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def try_one(case):
            if case.method == "PATCH":
                case.path_parameters["id"] = entry_id  # noqa: B023
            checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
            case.call_and_validate(headers=bearer(ADMIN), checks=checks)

        try_one()
    own_site.pipeline.drain()
    assert "dead letter" not in caplog.text
