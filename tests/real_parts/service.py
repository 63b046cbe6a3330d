"""The agent handler of the published `agenta` package, served in place of the reference service.

The package reads its API from `AGENTA_API_URL` and its runner from `AGENTA_RUNNER_INTERNAL_URL`
and `AGENTA_RUNNER_TOKEN`. This prints `GATE_SERVICE_URL=<url>` and a blank line once it listens.
"""

import socket

import agenta
import uvicorn
from agenta.sdk.agents.handler import agent_v0
from agenta.sdk.decorators.tracing import instrument
from agenta.sdk.engines.running.utils import register_handler
from fastapi import FastAPI

AGENT_URI = "agenta:builtin:agent:v0"


def create_app() -> FastAPI:
    agenta.init()
    agent_app = agenta.create_app()
    # The package registers the handler untraced, and /run would then lack a deployment's trace ids.
    register_handler(instrument()(agent_v0), uri=AGENT_URI)
    workflow = agenta.workflow(uri=AGENT_URI)(agent_v0)
    agenta.route("/", app=agent_app, flags={"is_chat": True})(workflow)

    app = FastAPI()
    app.add_api_route("/services/health", lambda: {"status": "ok"})
    app.mount("/services/agent/v0", agent_app)
    return app


def main() -> None:
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        print(f"GATE_SERVICE_URL=http://127.0.0.1:{port}/services\n", flush=True)
        server.run(sockets=[listener])


if __name__ == "__main__":
    main()
