package bot;

import arena_proto.{{game}}.v1.Decision;
import arena_proto.v1.Arena.Hello;
import arena_proto.v1.Arena.Move;
import arena_proto.v1.Arena.PlayRequest;
import arena_proto.v1.Arena.PlayResponse;
import arena_proto.v1.Arena.Turn;
import arena_proto.v1.ArenaServiceGrpc;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.io.IOException;

/** The gRPC client. The bot's play is in Strategy.java. */
public final class Main {
  public static void main(String[] arguments) throws InterruptedException {
    String address = setting("ARENA_ADDRESS");
    if (address.isEmpty()) {
      System.err.println("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.");
      System.exit(1);
    }
    try {
      play(address);
    } catch (StatusException | IOException error) {
      String cause = error.getCause() == null ? "" : ": " + error.getCause().getMessage();
      System.err.println("Cannot play at " + address + ": " + error.getMessage() + cause);
      System.exit(1);
    }
    System.exit(0);
  }

  private static String setting(String name) {
    return System.getenv().getOrDefault(name, "");
  }

  private static ChannelCredentials credentials() throws IOException {
    if (!setting("ARENA_CA").isEmpty()) {
      return TlsChannelCredentials.newBuilder().trustManager(new File(setting("ARENA_CA"))).build();
    }
    return setting("ARENA_TLS").equals("1")
        ? TlsChannelCredentials.create()
        : InsecureChannelCredentials.create();
  }

  private static void play(String address)
      throws StatusException, IOException, InterruptedException {
    // Loads the classes now, so that the first move's clock does not pay for it.
    Decision.getDescriptor();
    ManagedChannel channel =
        Grpc.newChannelBuilder(address, credentials())
            .proxyDetector(target -> null)
            .disableRetry()
            .build();
    var stream = ArenaServiceGrpc.newBlockingV2Stub(channel).play();
    var hello =
        Hello.newBuilder()
            .setName("{{name}}")
            .setToken(setting("ARENA_TOKEN"))
            .addGames("{{game}}")
            .setMaxBatch(1024);
    stream.write(PlayRequest.newBuilder().setHello(hello).build());
    for (PlayResponse response; (response = stream.read()) != null; ) {
      if (response.getTurnsCount() > 0) {
        var request = PlayRequest.newBuilder();
        for (Turn turn : response.getTurnsList()) {
          request.addMoves(answer(turn));
        }
        stream.write(request.build());
      }
    }
  }

  /** An exception in the strategy costs one match, and the bot plays on. */
  private static Move answer(Turn turn) {
    var move = Move.newBuilder().setTurnId(turn.getTurnId());
    try {
      var decision = Decision.parseFrom(turn.getDecision().getValue());
      move.setActionIndex(
          Strategy.choose(decision.getObservation(), decision.getLegalActionsList(), turn));
    } catch (Exception | AssertionError | StackOverflowError error) {
      System.err.println("In match " + turn.getMatchId() + ":");
      error.printStackTrace();
      move.setError(String.format("%.500s", error));
    }
    return move.build();
  }
}
