"""A stand-in for a drand relay, on loopback, and a clock that a test moves by hand."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

REAL_ROUND = 657413
REAL_SIGNATURE = "b713718a38ae728dfd477991af2822e08d2f305e47718cef9f7848ce4050e7be41076862b98fad56e91a6b85b89cd97b"
REAL_DUE = datetime.fromtimestamp(1692803367 + 3 * (REAL_ROUND - 1), UTC)
_PATH = "/52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971/public/"
_SECRET = Scalar(4711)
STAND_IN_KEY = (G2Point() * _SECRET).to_compressed_bytes().hex()
"""Put this in place of `drand.PUBLIC_KEY` to have rounds other than the real one verify."""


class Clock:
    """A clock that stands still until a test advances it. By default it starts shortly before the real round is due."""

    def __init__(self, now=REAL_DUE - timedelta(minutes=5, seconds=1)):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **time):
        self.now += timedelta(**time)


def signature_of(number):
    if number == REAL_ROUND:
        return REAL_SIGNATURE
    message = G1Point.hash_to_curve(sha256(number.to_bytes(8)).digest(), b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
    return (message * _SECRET).to_compressed_bytes().hex()


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        relay, number = self.server, int(self.path.removeprefix(_PATH))
        relay.asked.append(number)
        if relay.fault == "hangs":
            relay.stopping.wait()
        elif relay.fault == "refuses":
            self.send_error(503)
        else:
            signature = signature_of(number + (relay.fault == "lies"))
            answer = {
                "round": number,
                "randomness": sha256(bytes.fromhex(signature)).hexdigest(),
                "signature": signature,
            }
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>Sign in</html>" if relay.fault == "garbles" else json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@contextmanager
def relay(fault=""):
    """Runs a stand-in relay. Its `fault` may be `hangs`, `refuses`, `lies` or `garbles`, and can change as it runs."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as server:
        server.fault, server.asked, server.stopping = fault, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
