import re

from fastapi.routing import iter_route_contexts

from banyan_app import api
from banyan_app.aws.route_index import features_for


def test_every_path_loads_its_own_feature_and_few_others():
    for feature, router in zip(api.ROUTES, api.routers(), strict=True):
        for route in iter_route_contexts(router.routes):
            loaded = features_for(api.PREFIX + re.sub(r"\{.*?\}", "x", route.path))
            assert feature in loaded, route.path
            assert len(loaded) <= 4, route.path


def test_the_paths_that_are_not_a_features_own():
    assert "completions" in features_for("/v1/chat/completions")
    assert features_for("/api/v1/openapi.json") == tuple(api.ROUTES)
    assert features_for("/api/v1/health") == ()
