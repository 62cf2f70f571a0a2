"""gRPC's standard health and reflection services, which tools such as grpcurl rely on."""

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from arena_games.registry import game_class, game_names
from arena_server.service import SERVICE_NAME


async def add_discovery(server: grpc.aio.Server) -> None:
    # Loading a game registers its schema, where reflection finds what a Turn's `decision` holds.
    for name in game_names():
        game_class(name)
    checks = health.aio.HealthServicer()
    await checks.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    services = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(services, server)
