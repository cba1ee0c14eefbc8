"""A small shop as an MCP server: search, order, track and cancel. Orders last as long as it runs.

python shop_mcp_server.py              # on standard input and output
python shop_mcp_server.py --port 8000  # at http://127.0.0.1:8000/mcp
"""

import argparse
from itertools import count

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

PRICES = {"green tea": 6.5, "black tea": 5.0, "espresso beans": 14.0, "teapot": 28.0, "mug": 9.0}
READS = ToolAnnotations(read_only_hint=True)
CHANGES = ToolAnnotations(read_only_hint=False)

server = MCPServer("shop", log_level="WARNING")
orders: dict[str, dict] = {}
numbers = count(1001)


def matching(words: str) -> list[str]:
    wanted = {word.removesuffix("s") for word in words.lower().split()}
    shared = {name: len(wanted & {w.removesuffix("s") for w in name.split()}) for name in PRICES}
    return [name for name in PRICES if shared[name] == max(shared.values()) > 0]


def order_of(order_id: str) -> dict:
    if order_id not in orders:
        raise ToolError(f"There is no order {order_id}.")
    return orders[order_id]


@server.tool(annotations=READS)
def search_products(query: str) -> dict:
    """Search the shop's products, and give their prices."""
    return {"products": [{"name": name, "price": PRICES[name]} for name in matching(query)]}


@server.tool(annotations=CHANGES)
def place_order(product: str, address: str, quantity: int = 1) -> dict:
    """Order a product for delivery to an address."""
    found = matching(product)
    if len(found) != 1:
        raise ToolError(f"Name one of: {', '.join(found or PRICES)}.")
    if quantity < 1:
        raise ToolError("The quantity must be 1 or more.")
    order_id = f"A-{next(numbers)}"
    orders[order_id] = {
        "order_id": order_id,
        "product": found[0],
        "quantity": quantity,
        "total": PRICES[found[0]] * quantity,
        "address": address,
        "status": "placed",
    }
    return orders[order_id]


@server.tool(annotations=READS)
def track_order(order_id: str) -> dict:
    """Give the status of an order."""
    return order_of(order_id)


@server.tool(annotations=CHANGES)
def cancel_order(order_id: str) -> dict:
    """Cancel an order."""
    order = order_of(order_id)
    if order["status"] == "cancelled":
        raise ToolError(f"The order {order_id} is already cancelled.")
    order["status"] = "cancelled"
    return order


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A small shop as an MCP server.")
    parser.add_argument("--port", type=int, help="serve streamable HTTP on this loopback port")
    if port := parser.parse_args().port:
        server.run("streamable-http", port=port)
    else:
        server.run()
