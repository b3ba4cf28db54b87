"""Refreshes the prices, windows and dates in src/llm/models.yaml.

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
from ruamel.yaml.comments import CommentedMap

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


def inline(values: dict[str, float]) -> CommentedMap:
    rounded = {key: round(value, 6) for key, value in values.items() if value}
    mapping = CommentedMap({key: int(it) if it % 1 == 0 else it for key, it in rounded.items()})
    mapping.fa.set_flow_style()
    return mapping


def from_litellm(name: str, rows: dict[str, Any]) -> dict[str, Any]:
    names = [f"{prefix}{name}" for prefix in ("gemini/", "deepseek/", "mistral/", "")]
    row = next((rows[name] for name in names if name in rows), None)
    if not row:
        return {}
    base = row["input_cost_per_token"]
    found = {
        "window": row.get("max_input_tokens"),
        "min_cache": int(row.get("prompt_cache_min_tokens", 0)),
        "cache_breakpoint": row.get("supports_prompt_cache_breakpoint"),
        "price": inline({ours: row.get(key, 0) * 1e6 for ours, key in LITELLM_PRICES.items()}),
        "shutdown": row.get("deprecation_date"),
    }
    if row.get("supports_sampling_params") is False:
        found["sampling"] = False
    if found["shutdown"]:
        found["shutdown"] = date.fromisoformat(found["shutdown"])
        found["successor"] = row.get("successor_model", "").rpartition("/")[2]
    for key, price in row.items():
        if tier := re.fullmatch(r"input_cost_per_token_above_(\d+)k_tokens", key):
            found["tier"] = inline({"over": int(tier[1]) * 1000, "times": price / base})
    regional = rows.get(f"eu.anthropic.{name}") or rows.get(f"eu.anthropic.{name}-v1")
    if regional and regional["input_cost_per_token"] != base:
        found["regional"] = round(regional["input_cost_per_token"] / base, 3)
    return found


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
        found = from_litellm(name, litellm) | from_genai_prices(name, row["provider"], today)
        for key in ("tier", "next_price", "price_changes"):
            row.pop(key, None)
        # Such a row has its window from the same source as its effective limit.
        if "effective" in row:
            found.pop("window", None)
        row.update({key: it for key, it in found.items() if it or key == "sampling"})
    table["date"] = today
    table["sources"] = ", ".join(f"{it} {version(it)}" for it in ("litellm", "genai-prices"))
    yaml.dump(table, TABLE)


if __name__ == "__main__":
    main(date.fromisoformat(sys.argv[1]))
