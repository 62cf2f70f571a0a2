// What a bot does when a person starts it, and not a referee: it pings, and dials again.

#pragma once

#include <grpcpp/support/channel_arguments.h>
#include <grpcpp/support/status.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>

// Makes one call to the server, and sets its last argument once the server has sent something.
using Play = std::function<grpc::Status(const std::string&, grpc::ChannelArguments, bool&)>;

// Says whether dialling again may help. It does not with a wrong setting of TLS.
inline bool may_pass(const grpc::Status& status) {
  for (auto sign : {"CERTIFICATE_VERIFY_FAILED", "certificate verify failed", "Hostname Verif",
                    "not in peer certificate", "WRONG_VERSION_NUMBER", "wrong version number"}) {
    if (status.error_message().find(sign) != std::string::npos) return false;
  }
  return status.error_code() == grpc::UNAVAILABLE || status.error_code() == grpc::CANCELLED;
}

// Plays until the server ends the stream, refuses the bot, or stays away for too long.
inline grpc::Status play_by_hand(const std::string& address, const Play& play) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  constexpr int kPingMs = 30'000;
  constexpr Seconds kFirstPause(0.2), kLongestPause(5);
  // A call that lasts so long has reached the server, even if no turn came.
  constexpr Seconds kSettled(90);

  const char* written = std::getenv("ARENA_RECONNECT");
  if (!written || !*written) written = "300";
  char* rest;
  double patience = std::strtod(written, &rest);
  if (*rest || !(patience >= 0)) {
    throw std::runtime_error("ARENA_RECONNECT must be a number of seconds, not " +
                             std::string(written));
  }
  // Pings let the bot notice a line that has died without a word.
  grpc::ChannelArguments options;
  options.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingMs);
  options.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingMs);
  options.SetInt("grpc.http2.ping_timeout_ms", kPingMs);
  options.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Or a new call would sit out the back-off of an earlier one that failed.
  options.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);

  std::optional<Clock::time_point> broke_at;
  std::random_device chance;
  for (Seconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    bool connected = false;
    auto dialled = Clock::now();
    grpc::Status status = play(address, options, connected);
    // After a break, the server may hold this bot's own dead line for a while.
    bool own_line = status.error_code() == grpc::ALREADY_EXISTS && broke_at;
    if (!own_line && !may_pass(status)) return status;
    if (connected || Clock::now() - dialled > kSettled || !broke_at) {
      broke_at = Clock::now();
      pause = kFirstPause;
      if (patience > 0) {
        std::cerr << "No line to " << address << " (" << status.error_message()
                  << "). Trying for " << written << " s.\n";
      }
    }
    if (Seconds(Clock::now() - *broke_at).count() >= patience) return status;
    std::this_thread::sleep_for(pause * std::uniform_real_distribution(0.5, 1.0)(chance));
  }
}
