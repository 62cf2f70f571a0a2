#pragma once

#include "arena_proto/{{game}}/v1/{{game}}.pb.h"
#include "arena_proto/v1/arena.pb.h"

namespace arena = arena_proto::v1;
namespace game = arena_proto::{{game}}::v1;

using Actions = google::protobuf::RepeatedPtrField<game::Action>;

int choose(const game::Observation& observation, const Actions& actions, const arena::Turn& turn);
