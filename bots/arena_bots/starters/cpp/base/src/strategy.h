#pragma once

#include <string>

#include "arena_proto/v1/arena.pb.h"
#include "{{schema}}.pb.h"

namespace arena = arena_proto::v1;
namespace game = ::{{namespace}};

// Decodes the observation and the legal actions.
game::Decision read_decision(const arena::Turn& turn);

// Attaches a short text to the move that `choose` is about to return. Replays show it.
void note(const std::string& text);

int choose(const arena::Turn& turn);
