"""A scripted model for both clients. Each request consumes one step:

    {"say": "text"}                              answer and end the turn
    {"shell": "cmd", "input": {...}}             Bash / exec_command ("input" adds arguments)
    {"write": "a.txt", "content": "x\\n"}         Write / apply_patch (add file)
    {"edit": "a.txt", "old": "x", "new": "y"}    Edit / apply_patch (update file; whole lines)
    {"tool": "Name", "input": {...}}             any tool, verbatim (Codex: optional "namespace")
    {"status": 400}                              fail the request

Any step may add "delay" (seconds), "after" (a file that must exist first) and "lane": "MARKER". A laned step is
served only to a conversation whose user text holds MARKER, which is how a subagent gets its own script.
Once the steps run out every answer is "done". Side requests (no tools offered, or
Codex naming a thread) get "ok" and consume nothing.
"""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.rigs.agents.replies import anthropic_block, anthropic_events, anthropic_message, openai_events, openai_item


class Script:
    def __init__(self, steps):
        self.steps = list(steps)
        self.lanes = {s["lane"] for s in steps if "lane" in s}
        self.lock = threading.Lock()

    def next(self, user_text):
        lane = next((name for name in self.lanes if name in user_text), None)
        with self.lock:
            for i, step in enumerate(self.steps):
                if step.get("lane") == lane:
                    return self.steps.pop(i)
        return {"say": "done"}


def user_text(items):
    """Plain text of the user messages, leaving out tool calls and tool results."""
    parts = []
    for item in items:
        if item.get("role") == "user":
            content = item["content"]
            parts += [content] if isinstance(content, str) else [b.get("text", "") for b in content]
    return "\n".join(parts)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *args):
        pass

    def send(self, status, text, kind="application/json"):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def stream(self, events):
        self.send(200, "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events), "text/event-stream")

    def do_GET(self):
        self.send(404, "{}")

    do_HEAD = do_GET

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.split("?")[0]
        if path.endswith("/count_tokens"):
            return self.send(200, '{"input_tokens": 10}')
        if not path.endswith(("/messages", "/responses")):
            return self.send(404, "{}")
        body = json.loads(raw)
        items = body.get("messages") or body.get("input") or []
        has_tools = body.get("tools") or any(item.get("tools") for item in items)
        wants_title = "title" in (body.get("text") or {}).get("format", {}).get("schema", {}).get("properties", {})
        is_side = wants_title or not has_tools
        step = {"say": "ok", "side": True} if is_side else self.server.script.next(user_text(items))
        with self.server.script.lock, open(self.server.log, "a") as log:
            log.write(json.dumps({"step": step, "body": body}) + "\n")
        time.sleep(step.get("delay", 0))
        while "after" in step and not os.path.exists(step["after"]):
            time.sleep(0.05)
        if "status" in step:
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": "scripted failure"}}
            return self.send(step["status"], json.dumps(error))
        if path.endswith("/responses"):
            return self.stream(openai_events(openai_item(step)))
        message = anthropic_message(anthropic_block(step, self.server.cwd), body.get("model"))
        if body.get("stream"):
            return self.stream(anthropic_events(message))
        return self.send(200, json.dumps(message))


def serve_model(steps, project, log):
    """Serve for as long as this process lives, and return the address. Each request adds a JSON line to `log`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script, server.log, server.cwd = Script(steps), log, project
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
