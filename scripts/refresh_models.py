"""Refreshes the prices, windows, dates and limits on parameters in src/llm/models.yaml.

    pip install --upgrade genai-prices litellm ruamel.yaml
    python3 scripts/refresh_models.py 2027-03-01

It reads the data inside those packages, and reaches no host. To add a model, write a row with its
provider, tokenizer and overhead, and run this. A value that neither source has stays as it is.
"""

import json
import re
import sys
from datetime import date
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from genai_prices.data import providers
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

TABLE = Path(__file__).parent.parent / "src/llm/models.yaml"
LITELLM = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
LITELLM_PRICES = {
    "input": "input_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "output": "output_cost_per_token",
}
GENAI_PRICES = {
    "input": "input_mtok",
    "cached": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "output": "output_mtok",
}

# The efforts that a provider's reasoning models take, unless a flag of litellm says otherwise.
EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"]
USUAL_EFFORTS = {"low", "medium", "high"}


def inline(values: dict[str, float]) -> CommentedMap:
    rounded = {key: round(value, 6) for key, value in values.items() if value}
    mapping = CommentedMap({key: int(it) if it % 1 == 0 else it for key, it in rounded.items()})
    mapping.fa.set_flow_style()
    return mapping


def efforts(name: str, provider: str, row: dict[str, Any]) -> CommentedSeq | None:
    has_efforts = {
        "openai": row.get("supports_reasoning"),
        "anthropic": row.get("supports_output_config"),
        # litellm turns an effort into a budget for Gemini 2, which itself takes none.
        "google": not name.startswith("gemini-2"),
    }
    if provider not in has_efforts:
        return None
    flagged = [
        it for it in EFFORTS if row.get(f"supports_{it}_reasoning_effort", it in USUAL_EFFORTS)
    ]
    found = CommentedSeq(
        row.get("reasoning_effort_levels", flagged) if has_efforts[provider] else []
    )
    found.fa.set_flow_style()
    return found


def limits(name: str, provider: str, row: dict[str, Any]) -> dict[str, Any]:
    """A key whose value is `None` stays as it is."""
    is_adaptive = row.get("supports_adaptive_thinking") and not row.get("supports_legacy_thinking")
    found = {
        "max_output": row.get("max_output_tokens") if provider != "other" else None,
        "efforts": efforts(name, provider, row),
        "default_effort": row.get("default_reasoning_effort"),
        "adaptive": is_adaptive or None,
        "always_thinks": row.get("thinking_always_on") or None,
        "forced_tools": False if row.get("supports_forced_tool_use") is False else None,
    }
    if provider == "anthropic" and not row.get("supports_anthropic_compaction"):
        found["compaction"] = False
    if row.get("supports_sampling_params") is False:
        found["sampling"] = "ignored" if provider == "google" else False
    elif provider == "openai" and row.get("supports_reasoning"):
        found["sampling"] = "without-reasoning"
    return found


def price_in(row: dict[str, Any]) -> CommentedMap:
    return inline({ours: row.get(key, 0) * 1e6 for ours, key in LITELLM_PRICES.items()})


def from_litellm(name: str, provider: str, rows: dict[str, Any]) -> dict[str, Any]:
    names = [f"{prefix}{name}" for prefix in ("gemini/", "deepseek/", "mistral/", "")]
    row = next((rows[name] for name in names if name in rows), None)
    if not row:
        return {}
    base = row["input_cost_per_token"]
    found = {
        "window": row.get("max_input_tokens"),
        "min_cache": int(row.get("prompt_cache_min_tokens", 0)),
        "cache_breakpoint": row.get("supports_prompt_cache_breakpoint"),
        "price": price_in(row),
        "shutdown": row.get("deprecation_date"),
    }
    if found["shutdown"]:
        found["shutdown"] = date.fromisoformat(found["shutdown"])
        found["successor"] = row.get("successor_model", "").rpartition("/")[2]
    for key, price in row.items():
        if tier := re.fullmatch(r"input_cost_per_token_above_(\d+)k_tokens", key):
            found["tier"] = inline({"over": int(tier[1]) * 1000, "times": price / base})
    bedrock = re.compile(rf"eu\.anthropic\.{re.escape(name)}(-\d{{8}})?(-v1(:0)?)?")
    regional = next((it for key, it in rows.items() if bedrock.fullmatch(key)), None)
    if regional and regional["input_cost_per_token"] != base:
        found["regional"] = round(regional["input_cost_per_token"] / base, 3)
    if provider == "google" and name in rows:
        found["vertex_price"] = price_in(rows[name])
    stated = {key: it for key, it in found.items() if it}
    return stated | limits(name, provider, row)


def from_genai_prices(name: str, provider: str, today: date) -> dict[str, Any]:
    """Gives only the prices that depend on the day, which litellm does not have."""

    def price(prices: object) -> CommentedMap:
        amounts = {ours: getattr(prices, key, 0) or 0 for ours, key in GENAI_PRICES.items()}
        return inline({key: float(getattr(it, "base", it)) for key, it in amounts.items()})

    models = (model for it in providers if it.id == provider for model in it.models)
    prices = next((model.prices for model in models if model.id == name), None)
    found: dict[str, Any] = {}
    for dated in prices if isinstance(prices, list) else []:
        start = getattr(dated.constraint, "start_date", None)
        if start and start <= today:
            found["price"] = price(dated.prices)
            if not getattr(dated.prices.input_mtok, "tiers", None):
                found["tier"] = None
        elif start and "next_price" not in found:
            found |= {"next_price": price(dated.prices), "price_changes": start}
    return found


def main(today: date) -> None:
    yaml = YAML()
    yaml.width = 200
    table = yaml.load(TABLE)
    litellm = json.loads(Path(str(LITELLM)).read_bytes())
    for name, row in table["models"].items():
        provider = row["provider"]
        found = from_litellm(name, provider, litellm) | from_genai_prices(name, provider, today)
        for key in ("tier", "next_price", "price_changes", "vertex_price"):
            row.pop(key, None)
        if found.get("vertex_price") in (found.get("price"), found.get("next_price")):
            found.pop("vertex_price", None)
        # Such a row has its window from the same source as its effective limit.
        if "effective" in row:
            found.pop("window", None)
        row.update({key: it for key, it in found.items() if it is not None})
    table["date"] = today
    table["sources"] = ", ".join(f"{it} {version(it)}" for it in ("litellm", "genai-prices"))
    yaml.dump(table, TABLE)


if __name__ == "__main__":
    main(date.fromisoformat(sys.argv[1]))
