// The parameters that bot.yaml declares.

#pragma once

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <type_traits>

// Returns a parameter's value, or the fallback if a person starts the bot without it.
// `T` is bool, a type of number, or std::string. Keep the result in a static of a function,
// since protobuf is not ready before `main`.
template <typename T>
T param(const std::string& name, T fallback) {
  const char* text = std::getenv("ARENA_PARAMS");
  google::protobuf::Struct given;
  if (google::protobuf::util::JsonStringToMessage(text && *text ? text : "{}", &given).ok()) {
    auto found = given.fields().find(name);
    if (found == given.fields().end()) return fallback;
    const google::protobuf::Value& value = found->second;
    if constexpr (std::is_same_v<T, bool>) {
      if (value.kind_case() == value.kBoolValue) return value.bool_value();
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (value.kind_case() == value.kNumberValue) return static_cast<T>(value.number_value());
    } else {
      if (value.kind_case() == value.kStringValue) return value.string_value();
    }
  }
  std::cerr << "Cannot read " << name << " from ARENA_PARAMS: " << text << '\n';
  std::_Exit(1);
}
