import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ltmm import LtmmError
from ltmm.data.download import download

# What `git hash-object` gives for this content.
CONTENT, BLOBS = b"hello\n", {"train": "ce013625030ba8dba906f756967f9e9ca394464a"}


@pytest.fixture
def server(tmp_path):
    (tmp_path / "train.json").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_downloads_once(server, tmp_path):
    download(tmp_path / "data", server, BLOBS)
    (tmp_path / "train.json").unlink()
    download(tmp_path / "data", server, BLOBS)
    assert (tmp_path / "data" / "train.json").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("blobs", "cause"), [({"train": "0" * 40}, "checksum"), ({"dev": ""}, "download failed")]
)
def test_a_bad_download_leaves_nothing(server, tmp_path, blobs, cause):
    with pytest.raises(LtmmError, match=cause):
        download(tmp_path / "data", server, blobs)
    assert not list((tmp_path / "data").iterdir())


def test_a_users_own_file_is_not_replaced(server, tmp_path):
    own = tmp_path / "data" / "train.json"
    own.parent.mkdir()
    own.write_text("mine")
    with pytest.raises(LtmmError, match="not the official file"):
        download(own.parent, server, BLOBS)
    assert own.read_text() == "mine"
