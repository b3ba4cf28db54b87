"""Runs the support agent of example-org with Pydantic AI."""

from katalog_runtime import Catalog
from katalog_runtime.pydantic_ai import create_agent


def look_up_order(order_id: str, postcode: str) -> dict[str, str]:
    return {"order_id": order_id, "status": "delivered"}


support = Catalog("dist/bundles").agent("support", language="en")
agent = create_agent(support, variables={"today": "Monday"}, tools={"look_up_order": look_up_order})
print(agent.run_sync("Where is my order V-1?").output)
