"""What the page's scripts send, with one field at a time spoilt."""

import pytest

from ruleatlas.components import create_app
from tests.examples import shop, write_baskets

SPOILT = [None, "", "\0", "\ud800", "../x", "x" * 5000, -1, 10**30, 1.5, True, [], [[]], [None], {}]
SUBJECT = ["key", "Title", "clusters", {"tea": 1}, ""]


def requests_about(dataset):
    address, named = f"rules?dataset={dataset}", {"dataset": dataset}
    note = {**named, "kind": "note", "text": "May", "seen": [], "subject": SUBJECT}
    return [
        ("drawing", {"address": address}),
        ("rows", {"address": address, "sort": "lift", "start": 0}),
        ("item-search", {"address": address, "text": "t"}),
        ("dataset-settings", {"address": f"{address}&keep=outcome"}),
        ("newer-data", {"address": address, "files": ["none"]}),
        ("note", note),
        ("forget-notes", {**named, "key": "key"}),
        ("pick", {**named, "add": "rule", "subject": SUBJECT}),
        ("pick", {**named, "add": "", "move": "key", "by": 1}),
        ("pick", {**named, "add": "", "move": "", "remove": "key"}),
    ]


def spoilt(body):
    for value in SPOILT:
        yield value
        for name, sound in body.items():
            yield body | {name: value}
            if name == "address":
                for setting in ("dataset", "cluster", "sort", "search", "table_where", "snapshot"):
                    yield body | {name: f"{sound}&{setting}={value}"}
                    yield body | {name: f"{sound}&{setting}={value}".replace("rules", "clusters")}
            elif isinstance(sound, list):
                for place in range(len(sound) or 1):
                    yield body | {name: [*sound[:place], value, *sound[place + 1 :]]}


@pytest.mark.parametrize("number", range(len(requests_about(""))))
def test_a_spoilt_request_is_answered_or_refused_and_harms_no_page(
    store, upload, tmp_path, patient, number
):
    dataset = upload(write_baskets(tmp_path / f"spoilt {number}.csv", shop(0, 200)))
    client = create_app(store).server.test_client()
    route, body = requests_about(dataset)[number]
    failed = [one for one in spoilt(body) if client.post(route, json=one).status_code >= 500]
    assert not failed, ascii(failed)[:3000]
    for page in ("clusters", "export", "library"):
        answer = client.post("drawing", json={"address": f"{page}?dataset={dataset}"})
        assert answer.status_code == 200
