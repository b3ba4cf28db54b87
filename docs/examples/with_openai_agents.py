"""Runs the support agent of example-org with the OpenAI Agents SDK."""

from agents import Runner
from katalog_runtime import Catalog
from katalog_runtime.openai_agents import create_agent


def look_up_order(order_id: str, postcode: str) -> dict[str, str]:
    return {"order_id": order_id, "status": "delivered"}


support = Catalog("dist/bundles").agent("support", language="en")
agent = create_agent(support, variables={"today": "Monday"}, tools={"look_up_order": look_up_order})
print(Runner.run_sync(agent, "Where is my order V-1?").final_output)
