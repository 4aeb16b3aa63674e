"""A scripted step as the Anthropic Messages API or the OpenAI Responses API would send it."""

import itertools
import json
import os

IDS = itertools.count(1)


def anthropic_block(step, cwd):
    if "say" in step:
        return {"type": "text", "text": step["say"]}
    if "shell" in step:
        name, args = "Bash", {"command": step["shell"], "description": "Scripted command"}
    elif "write" in step:
        name, args = "Write", {"file_path": os.path.join(cwd, step["write"]), "content": step["content"]}
    elif "edit" in step:
        path = os.path.join(cwd, step["edit"])
        name, args = "Edit", {"file_path": path, "old_string": step["old"], "new_string": step["new"]}
    else:
        name, args = step["tool"], {}
    return {"type": "tool_use", "id": f"toolu_{next(IDS):04}", "name": name, "input": args | step.get("input", {})}


def anthropic_message(block, model):
    return {
        "id": f"msg_{next(IDS):04}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [block],
        "stop_reason": "end_turn" if block["type"] == "text" else "tool_use",
        "stop_sequence": None,
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


def anthropic_events(message):
    block = message["content"][0]
    if block["type"] == "text":
        start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        start, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    return [
        {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def prefixed(sign, text):
    return "".join(f"{sign}{line}\n" for line in text.splitlines())


def openai_item(step):
    n = next(IDS)
    if "say" in step:
        content = [{"type": "output_text", "text": step["say"]}]
        return {"type": "message", "id": f"msg_{n:04}", "role": "assistant", "content": content}
    if "write" in step or "edit" in step:
        if "write" in step:
            hunk = f"*** Add File: {step['write']}\n" + prefixed("+", step["content"])
        else:
            hunk = f"*** Update File: {step['edit']}\n@@\n" + prefixed("-", step["old"]) + prefixed("+", step["new"])
        patch = f"*** Begin Patch\n{hunk}*** End Patch\n"
        return {"type": "custom_tool_call", "call_id": f"call_{n:04}", "name": "apply_patch", "input": patch}
    if isinstance(step.get("input"), str):  # a free-form tool
        return {"type": "custom_tool_call", "call_id": f"call_{n:04}", "name": step["tool"], "input": step["input"]}
    name, args = ("exec_command", {"cmd": step["shell"]}) if "shell" in step else (step["tool"], {})
    item = {"type": "function_call", "call_id": f"call_{n:04}", "name": name}
    item["arguments"] = json.dumps(args | step.get("input", {}))
    if "namespace" in step:
        item["namespace"] = step["namespace"]
    return item


def openai_events(item):
    response = {"id": f"resp_{next(IDS):04}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]
