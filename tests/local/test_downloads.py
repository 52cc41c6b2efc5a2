import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from banyan_app.local.downloads import HubFile, derived
from banyan_app.local.errors import SetupError
from banyan_app.local.programs import Program
from banyan_app.local.settings import LocalSettings

CONTENT = bytes(range(250)) * 4
WEIGHTS = HubFile("maker/model", "weights.bin", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def mirrored(hub, tmp_path):
    hub.files["weights.bin"] = CONTENT
    return LocalSettings(cache_dir=tmp_path, hub_mirror=hub.url, conda_mirror=hub.url)


def test_a_cut_download_goes_on_where_it_stopped(hub, mirrored):
    hub.cut_after, shares = 400, []
    assert WEIGHTS.fetch(mirrored, shares.append).read_bytes() == CONTENT
    assert hub.ranges == [None, "bytes=400-", "bytes=800-"]
    assert shares == [0.4, 0.8, 1]


def test_many_askers_share_one_download(hub, mirrored):
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: WEIGHTS.fetch(mirrored).read_bytes(), range(4))) == {CONTENT}
    assert len(hub.ranges) == 1


def test_an_altered_file_is_not_kept(hub, mirrored):
    hub.files["weights.bin"] = b"something else"
    with pytest.raises(SetupError, match="damaged or altered"):
        WEIGHTS.fetch(mirrored)
    hub.files["weights.bin"] = CONTENT
    assert WEIGHTS.fetch(mirrored).read_bytes() == CONTENT


def test_a_networks_sign_in_page_is_not_kept_as_the_file(hub, mirrored):
    hub.files["config.json"], hub.content_type = b"<html>Sign in</html>", "text/html; charset=utf-8"
    config = HubFile("maker/model", "config.json")
    with pytest.raises(SetupError, match="a web page came instead"):
        config.fetch(mirrored)
    assert not config.path(mirrored).exists()


def test_a_refusal_names_the_mirror_setting(mirrored):
    with pytest.raises(SetupError, match=r"403.*BANYAN_HUB_MIRROR"):
        HubFile("maker/model", "other.bin").fetch(mirrored)
    with pytest.raises(SetupError, match="BANYAN_CONDA_MIRROR"):
        Program("example", ("example",)).install(mirrored)


def test_a_failed_build_leaves_nothing_that_looks_finished(tmp_path):
    def half(draft):
        draft.write_text("ha")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        derived(tmp_path / "model", half)
    assert derived(tmp_path / "model", lambda draft: draft.write_text("whole")).read_text() == "whole"
