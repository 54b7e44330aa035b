"""The model's side of OpenAI's Responses API and of Anthropic's Messages API."""

import json

from tests.support.model_server import Raw

INPUT_TOKENS, OUTPUT_TOKENS = 120, 30


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


def responses(*items, cut_off=False):
    """An item is the model's text, or an output item such as a `function_call`."""
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": 150}
    events = [_event("response.created", response={"id": "resp_1"})]
    for item in items:
        if isinstance(item, str):
            content = [{"type": "output_text", "text": item}]
            item = {"type": "message", "role": "assistant", "id": "msg_1", "content": content}
        events.append(_event("response.output_item.done", item=item))
    if cut_off:
        details = {"reason": "max_output_tokens"}
        end = _event(
            "response.incomplete", response={"id": "resp_1", "incomplete_details": details}
        )
    else:
        end = _event("response.completed", response={"id": "resp_1", "usage": usage})
    return Raw([*events, end])


def function_call(name, **arguments):
    call = {"name": name, "call_id": f"call_{name}", "arguments": json.dumps(arguments)}
    return {"type": "function_call", **call}


def custom_tool_call(name, text):
    return {"type": "custom_tool_call", "name": name, "call_id": f"custom_{name}", "input": text}


def messages(*blocks, stop_reason=None):
    """A block is the model's text, or a tool's name with its input as JSON text."""
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-5-5"}
    events = [_event("message_start", message={**message, "content": [], "usage": usage})]
    for index, block in enumerate(blocks):
        if isinstance(block, str):
            text, start = block, {"type": "text", "text": ""}
            kind, field = "text_delta", "text"
        else:
            name, text = block
            start = {"type": "tool_use", "id": f"toolu_{index}_{name}", "name": name, "input": {}}
            kind, field = "input_json_delta", "partial_json"
        events.append(_event("content_block_start", index=index, content_block=start))
        for offset in range(0, len(text), 24):
            delta = {"type": kind, field: text[offset : offset + 24]}
            events.append(_event("content_block_delta", index=index, delta=delta))
        events.append(_event("content_block_stop", index=index))
    reason = stop_reason or ("end_turn" if isinstance(blocks[-1], str) else "tool_use")
    end = _event(
        "message_delta", delta={"stop_reason": reason}, usage={"output_tokens": OUTPUT_TOKENS}
    )
    return Raw([*events, end, _event("message_stop")])


def chat_tool_call(name, **arguments):
    """The same wish in a chat completion."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": "call_1", "type": "function", "function": function}
    choice = {"index": 0, "delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
    return Raw([f"data: {json.dumps({'choices': [choice]})}\n\n".encode(), b"data: [DONE]\n\n"])
