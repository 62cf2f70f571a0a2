"""Skips a test whose toolchain is missing, or fails it where all of them must be there."""

import os
import shutil
import subprocess

import pytest

from arena_tournament.launch.sandbox import sandbox_problem

_PROGRAMS = {
    "python": (),
    "typescript": ("node", "npm"),
    "go": ("go",),
    "rust": ("cargo", "cc"),
    "java": ("java", "javac", "mvn"),
    "cpp": ("c++", "cmake", "make", "pkg-config", "protoc", "grpc_cpp_plugin"),
    "perl": ("perl",),
}


def require_toolchain(language):
    for program in _PROGRAMS[language]:
        if not shutil.which(program):
            lacking(f"{language} needs `{program}`, which is not on PATH (see .ci/toolchains)")
    if language == "perl" and subprocess.run(["perl", "-MJSON::PP", "-e1"]).returncode:
        lacking("perl needs its module JSON::PP (see .ci/toolchains)")


def require_program(program):
    if not shutil.which(program):
        lacking(f"`{program}` is not on PATH")


def require_sandbox():
    if problem := sandbox_problem():
        lacking(problem)


def lacking(reason):
    if os.environ.get("ARENA_REQUIRE_TOOLCHAINS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
