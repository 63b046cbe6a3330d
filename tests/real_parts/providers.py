"""Reads the scripted model with Anthropic's and OpenAI's own SDKs, streamed and not.

GATE_MODEL_URL and GATE_MODEL_KEY name a running `agenta-gate model` that serves plain HTTP.
"""

import json
import os
import unittest
from typing import Any

import anthropic
import openai
from anthropic.types import Message, MessageParam, ToolUseBlock

URL = os.environ["GATE_MODEL_URL"]
KEY = os.environ["GATE_MODEL_KEY"]
NONCE = "nx0123456789"
CALLS = '1. Bash {"command": "echo é"}\n2. (together with the last) Read {"file_path": "a"}\n'


def prompt(lines: str = "", postscript: dict[str, Any] | None = None) -> str:
    text = f"agenta-gate prompt v3 {NONCE} turn 1\n{lines}End your answer with this word: x"
    if postscript:
        text += f"\nFor the scripted model only: {json.dumps(postscript)}"
    return text


def note_of(text: str) -> Any:
    return json.loads(text.splitlines()[0].removeprefix("[gate ").removesuffix("]"))


class Anthropic(unittest.TestCase):
    def ask(self, messages: list[MessageParam], streamed: bool, key: str = KEY) -> Message:
        # Strict validation holds each answer and each event to the SDK's own types.
        with anthropic.Anthropic(
            base_url=URL.removesuffix("/v1"),
            api_key=key,
            max_retries=0,
            _strict_response_validation=True,
        ) as client:
            if not streamed:
                return client.messages.create(model="m", max_tokens=99, messages=messages)
            with client.messages.stream(model="m", max_tokens=99, messages=messages) as stream:
                return stream.get_final_message()

    def text_of(self, message: Message) -> str:
        return "".join(block.text for block in message.content if block.type == "text")

    def test_calls_are_made_and_their_results_reported(self) -> None:
        for streamed in (True, False):
            messages: list[MessageParam] = [{"role": "user", "content": prompt(CALLS)}]
            first = self.ask(messages, streamed)
            calls = [block for block in first.content if isinstance(block, ToolUseBlock)]
            self.assertEqual(first.stop_reason, "tool_use")
            self.assertEqual(
                [(call.name, call.input) for call in calls],
                [("Bash", {"command": "echo é"}), ("Read", {"file_path": "a"})],
            )
            self.assertEqual(
                note_of(self.text_of(first))["usage"],
                {"input": first.usage.input_tokens, "output": first.usage.output_tokens},
            )

            messages.append({"role": "assistant", "content": self.text_and_calls(first)})
            messages.append({"role": "user", "content": self.results(calls)})
            last = self.ask(messages, streamed)
            self.assertEqual(last.stop_reason, "end_turn")
            self.assertTrue(self.text_of(last).endswith(f"done-{NONCE}"))
            self.assertEqual(note_of(self.text_of(last))["sent"]["results"], [f"out-{NONCE}"])

    def text_and_calls(self, message: Message) -> Any:
        return [block.to_dict() for block in message.content]

    def results(self, calls: list[ToolUseBlock]) -> Any:
        return [
            {"type": "tool_result", "tool_use_id": call.id, "content": f"out-{NONCE}"}
            for call in calls
        ]

    def test_an_empty_answer_is_whole_and_a_cut_one_is_not(self) -> None:
        empty = self.ask([{"role": "user", "content": prompt("", {"failure": "empty"})}], True)
        self.assertEqual((empty.content, empty.stop_reason), ([], "end_turn"))
        cut = self.ask([{"role": "user", "content": prompt("", {"failure": "cut"})}], True)
        self.assertIsNone(cut.stop_reason)

    def test_errors_are_the_sdks_own(self) -> None:
        failing = prompt("", {"failure": {"status": {"status": 429, "text": "slow down"}}})
        with self.assertRaisesRegex(anthropic.RateLimitError, "slow down"):
            self.ask([{"role": "user", "content": failing}], True)
        with self.assertRaises(anthropic.AuthenticationError):
            self.ask([{"role": "user", "content": prompt()}], False, key="wrong")


class OpenAi(unittest.TestCase):
    def test_calls_and_tokens_come_streamed_or_not(self) -> None:
        request: Any = {"model": "m", "messages": [{"role": "user", "content": prompt(CALLS)}]}
        with openai.OpenAI(base_url=URL, api_key=KEY, _strict_response_validation=True) as client:
            whole = client.chat.completions.create(**request)
            options: Any = {"include_usage": True}
            with client.chat.completions.stream(**request, stream_options=options) as stream:
                streamed = stream.get_final_completion()
        for answer in (whole, streamed):
            message = answer.choices[0].message
            assert message.content and message.tool_calls and answer.usage
            self.assertEqual(
                [json.loads(call.function.arguments) for call in message.tool_calls],
                [{"command": "echo é"}, {"file_path": "a"}],
            )
            self.assertEqual(
                note_of(message.content)["usage"],
                {"input": answer.usage.prompt_tokens, "output": answer.usage.completion_tokens},
            )


if __name__ == "__main__":
    unittest.main()
