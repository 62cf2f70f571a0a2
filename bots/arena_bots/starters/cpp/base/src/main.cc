// The gRPC client. The bot's play is in strategy.cc.

#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>

#include "arena_proto/v1/arena.grpc.pb.h"
#include "by_hand.h"
#include "strategy.h"

namespace {

// The note on the move that is being chosen.
std::string noted;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::shared_ptr<grpc::ChannelCredentials> credentials() {
  grpc::SslCredentialsOptions tls;
  if (std::string path = setting("ARENA_CA"); !path.empty()) {
    std::ifstream file(path);
    tls.pem_root_certs.assign(std::istreambuf_iterator<char>(file), {});
    if (tls.pem_root_certs.empty()) throw std::runtime_error("ARENA_CA: cannot read " + path);
  } else if (setting("ARENA_TLS") != "1") {
    return grpc::InsecureChannelCredentials();
  }
  return grpc::SslCredentials(tls);
}

// Shortens a text. One that is not UTF-8 would spoil the whole message, so it keeps only its ASCII.
std::string sendable(std::string text, size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() && (text[most_bytes] & 0xC0) == 0x80) {
    --most_bytes;
  }
  text = text.substr(0, most_bytes);
  google::protobuf::BytesValue bytes;
  bytes.set_value(text);
  if (!google::protobuf::StringValue().ParseFromString(bytes.SerializeAsString())) {
    for (char& byte : text) {
      if (byte & 0x80) byte = '?';
    }
  }
  return text;
}

// An exception in the strategy costs one match, and the bot plays on.
void answer(const arena::Turn& turn, arena::Move& move) {
  move.set_turn_id(turn.turn_id());
  try {
    move.set_action_index(choose(turn));
  } catch (const std::exception& error) {
    std::cerr << "In match " << turn.match_id() << ": " << error.what() << '\n';
    move.set_error(sendable(error.what(), 500));
  }
  if (!noted.empty()) move.set_note(sendable(std::exchange(noted, ""), 800));
}

grpc::Status play(const std::string& address, grpc::ChannelArguments options, bool& connected) {
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  options.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A bot is paused outside its turns, so a ping of its own could time out unread.
  options.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // A whole batch fits, so the referee never waits to send the rest.
  options.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 2 << 20);
  auto stub =
      arena::ArenaService::NewStub(grpc::CreateCustomChannel(address, credentials(), options));
  grpc::ClientContext context;
  auto stream = stub->Play(&context);

  arena::PlayRequest request;
  arena::Hello& hello = *request.mutable_hello();
  hello.set_name("{{name}}");
  hello.set_token(setting("ARENA_TOKEN"));
  hello.add_games("{{game}}");
  hello.set_max_batch(1024);
  stream->Write(request);

  for (arena::PlayResponse response; stream->Read(&response);) {
    connected = true;
    request.Clear();
    for (const arena::Turn& turn : response.turns()) answer(turn, *request.add_moves());
    if (request.moves_size() > 0) stream->Write(request);
  }
  return stream->Finish();
}

}  // namespace

void note(const std::string& text) { noted = text; }

game::Decision read_decision(const arena::Turn& turn) {
  game::Decision decision;
  if (!turn.decision().UnpackTo(&decision)) throw std::runtime_error("cannot decode the turn");
  return decision;
}

int main() {
  // What waits in a buffer would never reach the log.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  std::string address = setting("ARENA_ADDRESS");
  if (address.empty()) {
    std::cerr << "This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.\n";
    return 1;
  }
  if (setting("ARENA_PARAMS").empty()) {
    std::cerr << "ARENA_PARAMS is not set, so the fallbacks in {{strategy_file}} hold, and not bot.yaml.\n";
  }
  try {
    bool launched = !setting("ARENA_OWNER").empty(), connected = false;
    grpc::Status status = launched ? play(address, {}, connected) : play_by_hand(address, play);
    if (!status.ok()) {
      throw std::runtime_error("status " + std::to_string(status.error_code()) + ": " +
                               status.error_message());
    }
  } catch (const std::exception& error) {
    std::cerr << "Cannot play at " << address << ": " << error.what() << '\n';
    return 1;
  }
}
