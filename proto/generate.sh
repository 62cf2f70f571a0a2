#!/bin/sh
# Generates Python code and type stubs from the .proto files under the given folders (default: all).
# Run it through `make proto`, which provides the pinned generator.
set -eu
cd "$(dirname "$0")"
PATH="$PWD/../.venv-proto/bin:$PATH"
for schema in $(find "${@:-arena_proto}" -name '*.proto'); do
    python -m grpc_tools.protoc -I. --python_out=. --mypy_out=quiet:. "$schema"
    if grep -q '^service ' "$schema"; then
        python -m grpc_tools.protoc -I. --grpc_python_out=. --mypy_grpc_out=quiet:. "$schema"
    fi
done
