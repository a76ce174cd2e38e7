"""Visitors that speak Streamlit's own protocol, as a class of browsers would swamp the test."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from kbvec.model.storage import STARTERS

PAGES = ("tune", "map", "word", "quiz", "")


def _open(connection: ClientConnection, page: str, query: str) -> tuple[str, bool]:
    """The query that the server leaves in the URL, and whether the page drew without a fault."""
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    connection.send(request.SerializeToString())
    sound = True
    while True:
        message = ForwardMsg.FromString(connection.recv(timeout=600))
        if message.HasField("page_info_changed"):
            query = message.page_info_changed.query_string
        sound &= not message.delta.new_element.HasField("exception")
        finished = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        if message.HasField("script_finished") and finished:
            return query, sound


def _visit(url: str, number: int) -> bool:
    """Choose a model and an α of one's own, and see that every later page still has them."""
    own = f"model={STARTERS[number % len(STARTERS)]}&alpha={1 + number / 20:g}"
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(address, max_size=None, open_timeout=120, ping_interval=None, proxy=None) as link:
        seen = [_open(link, page, "" if i else own) for i, page in enumerate(PAGES)]
    return all(sound and parse_qs(query) == parse_qs(own) for query, sound in seen)


def crowd(url: str, count: int) -> int:
    """How many of `count` simultaneous visitors got every page, with their own settings."""
    with ThreadPoolExecutor(count) as pool:
        return sum(pool.map(_visit, [url] * count, range(count)))
