"""Runs the support agent of example-org with LangGraph."""

from katalog_runtime import Catalog
from katalog_runtime.langgraph import create_agent


def look_up_order(order_id: str, postcode: str) -> dict[str, str]:
    return {"order_id": order_id, "status": "delivered"}


support = Catalog("dist/bundles").agent("support", language="en")
agent = create_agent(support, variables={"today": "Monday"}, tools={"look_up_order": look_up_order})
print(agent.invoke({"messages": ["Where is my order V-1?"]})["messages"][-1].text)
