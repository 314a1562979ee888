from tests.models.hub import hub as hub
