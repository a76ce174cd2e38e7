import gzip
import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kbvec.errors import KbvecError
from kbvec.files import downloads
from kbvec.files.downloads import Download, catalogue, fetch, fetched
from kbvec.vectors.reading import read_vectors

CONTENT = gzip.compress(b"2 2\na 1 2\nb 3 4\n")
CHECKSUM = "md5:" + hashlib.md5(CONTENT).hexdigest()
BODIES = {
    "/good.gz": CONTENT,
    "/altered.gz": CONTENT[:-1] + b"!",
    "/long.gz": CONTENT + b"more",
    "/short.gz": CONTENT[:-4],
    "/broken.gz": CONTENT[:-4],
    "/cut.gz": CONTENT[:-9],
    "/damaged.gz": CONTENT[:-8] + bytes(8),
    "/twice.gz": gzip.compress(CONTENT),
    "/members.gz": gzip.compress(b"2 2\na 1 2\n") + gzip.compress(b"b 3 4\n"),
    "/login.gz": b"<html>Sign in</html>",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/silent.gz":
            return
        body = BODIES.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body) + 4 * (self.path == "/broken.gz")))
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server, and a catalogue that lists nothing but its files."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        known = dict.fromkeys(["good", "altered", "long", "short"], (len(CONTENT), CHECKSUM))
        entries = {
            name: Download(name, "vectors", "", "", f"{server.url}/{name}.gz", *known.get(name, ()))
            for name in [
                *known,
                "cut",
                "damaged",
                "twice",
                "members",
                "broken",
                "login",
                "absent",
                "silent",
            ]
        }
        monkeypatch.setattr(downloads, "catalogue", lambda: entries)
        monkeypatch.setenv("KBVEC_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("KBVEC_MIRROR", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_and_then_read_by_name(server):
    steps = []
    assert fetched("good") is None
    path = fetch("good", progress=lambda *step: steps.append(step))
    assert path.read_bytes() == CONTENT
    assert steps[-1] == ("Downloading good", len(CONTENT), len(CONTENT))
    assert fetch("good") == fetched("good") == path
    assert server.asked == ["/good.gz"]
    assert read_vectors("good").words == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("altered", "md5 checksum"),
        ("long", "has more than"),
        ("short", "cut off"),
        ("cut", "cut off"),
        ("damaged", "is damaged"),
        ("broken", "broke off"),
        ("silent", "connection failed"),
        ("login", "not a gzip file"),
        ("absent", "answered 404"),
    ],
)
def test_a_failure_leaves_nothing_and_says_where_to_put_the_file(server, tmp_path, name, message):
    place = re.escape(str(tmp_path / "downloads" / f"{name}.gz"))
    with pytest.raises(KbvecError, match=f"{message}.*save it as {place}"):
        fetch(name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_file_put_there_by_hand_is_verified_and_never_replaced(server):
    path = downloads.catalogue()["good"].path
    path.parent.mkdir()
    path.write_bytes(CONTENT[:-1])
    assert fetched("good") is None
    with pytest.raises(KbvecError, match=r"cut off.*Delete it"):
        fetch("good")
    path.write_bytes(CONTENT)
    assert fetch("good") == path
    assert server.asked == []


@pytest.mark.parametrize("name", ["twice", "members"])
def test_a_reply_gives_the_file_once_gzipped_however_it_was_sent(server, name):
    assert gzip.decompress(fetch(name).read_bytes()) == gzip.decompress(CONTENT)


@pytest.mark.parametrize(
    ("content", "message"), [(CONTENT[:-9], "cut off"), (gzip.compress(CONTENT), "gzipped twice")]
)
def test_a_copy_with_no_published_checksum_is_verified_too(server, content, message):
    path = downloads.catalogue()["cut"].path
    path.parent.mkdir()
    path.write_bytes(content)
    with pytest.raises(KbvecError, match=message):
        fetch("cut")


def test_a_mirror_takes_the_publishers_place(server, monkeypatch):
    monkeypatch.setenv("KBVEC_MIRROR", f"{server.url}/mirror/")
    with pytest.raises(KbvecError, match="404"):
        fetch("good")
    assert server.asked == ["/mirror/good.gz"]


def test_the_catalogue_is_well_formed():
    entries = catalogue().values()
    assert len({entry.path for entry in entries}) == len(entries)
    for entry in entries:
        assert re.fullmatch(r"https://.+\.gz", entry.url)
        assert entry.kind in ("vectors", "knowledge", "corpus")
        assert re.fullmatch(r"md5:[0-9a-f]{32}|sha256:[0-9a-f]{64}|", entry.checksum or "")
