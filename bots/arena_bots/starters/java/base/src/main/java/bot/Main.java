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
import io.grpc.ManagedChannelBuilder;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.io.IOException;

/** The gRPC client. The bot's play is in Strategy.java. */
public final class Main {
  /** The note on the move that is being chosen. */
  private static String noted = "";

  public static void main(String[] arguments) throws InterruptedException, ClassNotFoundException {
    String address = setting("ARENA_ADDRESS");
    if (address.isEmpty()) {
      System.err.println("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.");
      System.exit(1);
    }
    if (setting("ARENA_PARAMS").isEmpty()) {
      System.err.println(
          "ARENA_PARAMS is not set, so the fallbacks in Strategy.java hold, and not bot.yaml.");
    }
    // Loads the classes now, so that the first move's clock does not pay for it.
    Decision.getDescriptor();
    Class.forName(Strategy.class.getName());
    try {
      if (setting("ARENA_OWNER").isEmpty()) {
        ByHand.play(address);
      } else {
        play(channels(address), () -> {});
      }
    } catch (StatusException | IOException error) {
      System.err.println("Cannot play at " + address + ": " + describe(error));
      System.exit(1);
    }
    System.exit(0);
  }

  /** Attaches a short text to the move that `choose` is about to return. Replays show it. */
  static void note(String text) {
    noted = String.format("%.400s", text);
  }

  static String describe(Exception error) {
    Throwable cause = error.getCause();
    return error.getMessage() + (cause == null ? "" : ": " + cause.getMessage());
  }

  static String setting(String name) {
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

  static ManagedChannelBuilder<?> channels(String address) throws IOException {
    return Grpc.newChannelBuilder(address, credentials())
        .proxyDetector(target -> null)
        .disableRetry();
  }

  /** Makes one call to the server, and runs `heard` whenever the server sends something. */
  static void play(ManagedChannelBuilder<?> channels, Runnable heard)
      throws StatusException, InterruptedException {
    ManagedChannel channel = channels.build();
    try {
      playOn(channel, heard);
    } finally {
      channel.shutdownNow();
    }
  }

  private static void playOn(ManagedChannel channel, Runnable heard)
      throws StatusException, InterruptedException {
    var stream = ArenaServiceGrpc.newBlockingV2Stub(channel).play();
    var hello =
        Hello.newBuilder()
            .setName("{{name}}")
            .setToken(setting("ARENA_TOKEN"))
            .addGames("{{game}}")
            .setMaxBatch(1024);
    stream.write(PlayRequest.newBuilder().setHello(hello).build());
    for (PlayResponse response; (response = stream.read()) != null; ) {
      heard.run();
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
    move.setNote(noted);
    noted = "";
    return move.build();
  }
}
