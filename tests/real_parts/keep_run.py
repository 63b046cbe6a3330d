"""Packs a saved run of a real release for tests/recorded, without its prose or the machine's paths.

Usage: keep_run.py RUN_DIR ARCHIVE
"""

import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

LEFT_OUT = "(left out)"
# What Agenta writes for a model, or quotes of its own source, stands under these keys.
PROSE_KEYS = {
    "agentsMd",
    "agents_md",
    "appendSystemPrompt",
    "body",
    "default",
    "description",
    "exception.stacktrace",
    "stacktrace",
}
FEWEST_WORDS = 4
# The runner adds this to AGENTS.md, which some journeys read.
GUIDANCE = re.compile(r"(?<=guidance:start -->).{40,}?(?=<!-- agenta:)", re.DOTALL)
MACHINE_FOLDER = re.compile(r"/(?:home|root|work|Users)/[\w./@+-]*/")


def clean(value: Any, key: str, journey: str) -> Any:
    if isinstance(value, dict):
        if "span_type" in value and value["span_type"] != "tool":
            drop_messages(value.get("attributes", {}))
        cleaned = {name: clean(field, name, journey) for name, field in value.items()}
        # An answer's body is no skill's, and a journey may check its text.
        if key == "response" and "body" in value:
            cleaned["body"] = clean(value["body"], "", journey)
        return cleaned
    if isinstance(value, list):
        return [clean(item, key, journey) for item in value]
    if not isinstance(value, str):
        return value
    is_prose = key in PROSE_KEYS and len(value.split()) >= FEWEST_WORDS
    if is_prose and value not in journey:
        return LEFT_OUT
    return MACHINE_FOLDER.sub("/folder/", GUIDANCE.sub(LEFT_OUT, value))


def drop_messages(attributes: dict[str, Any]) -> None:
    """A span repeats all that the model was sent."""
    attributes.pop("input", None)
    attributes.get("llm", {}).pop("input_messages", None)
    inputs = attributes.get("ag", {}).get("data", {}).get("inputs", {})
    inputs.pop("prompt", None)


def clean_transcript(transcript: dict[str, Any]) -> dict[str, Any]:
    transcript["terms"].pop("snapshot", None)
    for attempt in transcript["attempts"]:
        for conversation in attempt:
            conversation.pop("model_requests", None)
    transcript["attempts"] = clean(transcript["attempts"], "", transcript["journey"]["text"])
    return transcript


def main(run: Path, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as packed:
        packed.write(run / "run.json", "run.json")
        for file in sorted(run.glob("transcripts/**/*.json")):
            transcript = clean_transcript(json.loads(file.read_text()))
            packed.writestr(str(file.relative_to(run)), json.dumps(transcript))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
