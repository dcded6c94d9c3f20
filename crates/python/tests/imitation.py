"""`incremental` as docs/strategies.md describes it, once as Python functions and once as an HTTP server.

Neither uses anything of critlab's but the state or the call that it is given.
"""

import itertools
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

TIE = 1e-9


def holds(values, operator, reference):
    return {"<": np.less, ">": np.greater, "=": np.equal, "!=": np.not_equal}[operator](values, reference)


def parts(critique):
    return [re.fullmatch(r"(.*?)(!=|[<>=])", part).groups() for part in critique.split(" & ")]


def is_dropped(old_value, operator, value):
    if operator in "<>":
        return not holds(old_value, operator, value)
    return operator == "=" or old_value == value


def compatibility(catalogue, cycles):
    """For every item, the share of the standing critiques that it satisfies."""
    model = []
    for cycle in cycles:
        for feature, operator in parts(cycle["critique"]) if cycle["critique"] else []:
            value = catalogue.at[cycle["item"], feature]
            model = [old for old in model if old[0] != feature or not is_dropped(old[2], operator, value)]
            model.append((feature, operator, value))
    satisfied = [holds(catalogue[feature].to_numpy(), operator, value) for feature, operator, value in model]
    return np.mean(satisfied, axis=0) if model else np.zeros(len(catalogue))


def ranking(state):
    return 0.75 * compatibility(state.catalogue, state.cycles)[state.eligible] + 0.25 * state.similarity


def selector(state):
    return state.candidates["critique"].head(state.k)


def is_numeric(column):
    return column.dtype.kind in "if"


def similarity(catalogue, item):
    def of_feature(column):
        if is_numeric(column):
            return 1 - (column - column[item]).abs().to_numpy() / (column.max() - column.min())
        return column.to_numpy() == column[item]

    return np.mean([of_feature(column) for _, column in catalogue.items()], axis=0)


def next_item(catalogue, cycles, remaining):
    last = cycles[-1]
    eligible = remaining.copy()
    for feature, operator in parts(last["critique"]) if last["critique"] else []:
        eligible &= holds(catalogue[feature].to_numpy(), operator, catalogue.at[last["item"], feature])
    scores = 0.75 * compatibility(catalogue, cycles) + 0.25 * similarity(catalogue, last["item"])
    scores[~eligible] = -np.inf
    return catalogue.index[np.argmax(scores >= scores.max() - TIE)]


def offers(catalogue, item, remaining, k):
    floor = max(0.25 * remaining.sum(), 1)
    units = []
    for feature, column in catalogue.items():
        for operator in ["<", ">"] if is_numeric(column) else ["=", "!="]:
            covered = remaining & holds(column.to_numpy(), operator, column[item])
            if covered.sum() >= floor:
                units.append((feature + operator, covered))
    candidates = []
    for size in [3, 2]:
        for combination in itertools.combinations(units, size):
            texts, covers = zip(*combination, strict=True)
            candidates.append((np.logical_and.reduce(covers).sum(), " & ".join(texts)))
    frequent = [candidate for candidate in candidates if candidate[0] >= floor]
    return [text for _, text in sorted(frequent, key=lambda candidate: candidate[0])[:k]]


def answer(catalogue, call):
    remaining = ~catalogue.index.isin([cycle["item"] for cycle in call["cycles"]] + call.get("excluded", []))
    item = call.get("show") or next_item(catalogue, call["cycles"], remaining)
    return {"item": item, "offers": offers(catalogue, item, remaining & (catalogue.index != item), call["k"])}


def server(respond):
    """A server on a free port of this machine. `respond` turns a call into a reply, or into None for status 500."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            reply = respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            body = json.dumps(reply).encode()
            self.send_response(500 if reply is None else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    return Server(("127.0.0.1", 0), Handler)
