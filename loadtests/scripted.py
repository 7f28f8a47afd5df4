"""A scripted OpenAI-compatible endpoint on loopback, for tests and benchmarks. It shows no quality."""

import json
import math
import random
import re
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "scripted-key"
TOPICS = "loops input output arrays strings sums maxima digits bounds flags types calls order ranges".split()  # noqa: SIM905
SENTENCE = "The student stops the loop one step early, so the last value is left out."
SLIPS = ((" < ", " <= "), ("<", "<="), ("\\n", ""), ("0", "1"), ("+", "-"))


def first_token(odds):
    """A one-token reply, from each likely token's probability."""
    likely = [{"token": token, "logprob": math.log(share)} for token, share in odds.items()]
    reply = completion(max(odds, key=odds.get), "length")
    reply["choices"][0]["logprobs"] = {"content": [likely[0] | {"top_logprobs": likely}]}
    return reply


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def error(status, message="", code=None, headers=None):
    return status, {"error": {"message": message, "code": code}}, headers or {}


def kind(request):
    return "pick" if request.get("logprobs") else request["response_format"]["json_schema"]["name"]


def prompt(request):
    return "\n".join(message["content"] for message in request["messages"])


def plausible(request):
    """A valid reply of a likely size. It depends only on the request."""
    text = prompt(request)
    chance = random.Random(f"{text} {request.get('seed')}")
    if kind(request) == "pick":
        return first_token({token: chance.uniform(0.01, 0.16) for token in "ABCDGR"})
    schema = request["response_format"]["json_schema"]["schema"]
    source = json.loads((re.findall(r'(?m)^Source: (".*")$', text) or [json.dumps(SENTENCE)])[0])
    memories = [{"text": source, "goal": source, "condition": source, "kind": "fact"}]
    choices = re.search(r'"enum": (\[(?!"Prerequisite_of").*?\])', json.dumps(schema))
    names = (
        json.loads(choices[1]) if choices else chance.sample(TOPICS, 3 if kind(request) == "analyse" else 8)
    )
    programs = re.findall(r"(?s)(?:Their program for it|their style):\n`+\n(.*?)\n```", text)
    lines = [(int(number), json.loads(line)) for number, line in re.findall(r'(?m)^(\d+): (".*")$', text)]
    slips = [{"line": n, "wrong": line.replace(a, b, 1)} for n, line in lines for a, b in SLIPS if a in line]
    fields = {
        "description": SENTENCE * 2,
        "summary": SENTENCE,
        "behavior": SENTENCE,
        "concepts": names,
        "edges": [{"source": name, "relation": "Used_for", "target": names[0]} for name in names[1:4]],
        "bad": [] if "is correct." in text else names[:1],
        "correct": chance.random() < 0.5,
        "code": f"{programs[0] if programs else 'pass'}{' ' * chance.randrange(1, 50)}",
        "edits": chance.sample(slips, min(1, len(slips))),
        "reasoning": SENTENCE,
        "text": SENTENCE,
        "fact": source,
        "call": {"tool": "submit", "memories": memories},
        "consistency": 1 + len(text) % 5,
        "score": chance.choice([0.3, 0.7, 0.95]),
    }
    return {name: fields[name] for name in schema["properties"]}


class ScriptedEndpoint(ThreadingHTTPServer):
    """Past `capacity` requests at once it answers 429.

    A reply is a dict of fields, a `completion`, an `error`, or a number of seconds to hang. `queue` holds
    replies to give first; after those, `script(request)` is asked, and None from it means a plausible one.
    """

    request_queue_size = 128

    def __init__(self, latency=0.0, capacity=1000):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.latency, self.capacity = latency, capacity
        self.queue, self.script = deque(), lambda request: None
        self.requests, self.arrivals, self.served = [], [], []
        self.in_flight = self.rejected = self.tokens = 0
        self.lock = threading.Lock()
        self.environment = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "OPENAI_API_KEY": KEY,
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that timed out has gone."""

    def busy_share(self):
        """How much of its capacity was in use, from the first request to the last reply."""
        span = max(end for _, end in self.served) - min(start for start, _ in self.served)
        return sum(end - start for start, end in self.served) / (span * self.capacity)

    def answer(self, request):
        started = time.monotonic()
        with self.lock:
            self.arrivals.append(started)
            if self.in_flight >= self.capacity:
                self.rejected += 1
                return error(429, headers={"Retry-After": str(self.latency)})
            self.in_flight += 1
            self.requests.append(request)
            reply = self.queue.popleft() if self.queue else self.script(request)
        time.sleep(reply if isinstance(reply, float) else self.latency)
        with self.lock:
            self.in_flight -= 1
            if isinstance(reply, tuple):
                return reply
            reply = reply if isinstance(reply, dict) else plausible(request)
            body = reply if "choices" in reply else completion(json.dumps(reply))
            usage = {
                "prompt_tokens": len(prompt(request)) // 4,
                "completion_tokens": len(json.dumps(reply)) // 4,
            }
            self.tokens += sum(usage.values())
            self.served.append((started, time.monotonic()))
        return 200, body | {"usage": usage}, {}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        allowed = self.headers["Authorization"] == f"Bearer {KEY}"
        status, body, headers = self.server.answer(request) if allowed else error(401, "Incorrect API key")
        payload = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
