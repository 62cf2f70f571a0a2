#!/bin/sh
# Generates Python code and type stubs from the schema. It needs grpcio-tools and mypy-protobuf.
set -eu
cd "$(dirname "$0")/src"
python -m grpc_tools.protoc -I. --python_out=. --mypy_out=quiet:. kuhn_poker/v1/kuhn_poker.proto
