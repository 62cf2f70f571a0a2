package bot;

import io.grpc.ManagedChannelBuilder;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLException;

/** What a bot does when a person starts it, and not a referee: it pings, and dials again. */
final class ByHand {
  private static final int PING_SECONDS = 30;
  private static final long FIRST_PAUSE_MS = 200;
  private static final long LONGEST_PAUSE_MS = 5000;

  /** A call that lasts so long has reached the server, even if no turn came. */
  private static final int SETTLED_SECONDS = 90;

  /** Plays until the server ends the stream, refuses the bot, or stays away for too long. */
  static void play(String address) throws StatusException, IOException, InterruptedException {
    String written = Main.setting("ARENA_RECONNECT").replaceFirst("^$", "300");
    double patience = seconds(written);
    // Pings let the bot notice a line that has died without a word, even as it is being opened.
    ManagedChannelBuilder<?> channels =
        Main.channels(address)
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveWithoutCalls(true);
    Long brokeAt = null;
    for (long pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      var connected = new AtomicBoolean();
      long dialled = System.nanoTime();
      try {
        Main.play(channels, () -> connected.set(true));
        return;
      } catch (StatusException error) {
        // After a break, the server may hold this bot's own dead line for a while.
        boolean ownLine = error.getStatus().getCode() == Code.ALREADY_EXISTS && brokeAt != null;
        if (!ownLine && !mayPass(error)) {
          throw error;
        }
        if (connected.get() || secondsSince(dialled) > SETTLED_SECONDS || brokeAt == null) {
          brokeAt = System.nanoTime();
          pause = FIRST_PAUSE_MS;
          if (patience > 0) {
            System.err.printf(
                "No line to %s (%s). Trying for %s s.%n", address, Main.describe(error), written);
          }
        }
        if (secondsSince(brokeAt) >= patience) {
          throw error;
        }
      }
      Thread.sleep((long) (pause * (0.5 + Math.random() / 2)));
    }
  }

  private static double secondsSince(long time) {
    return (System.nanoTime() - time) / 1e9;
  }

  private static double seconds(String written) throws IOException {
    if (!written.matches("inf|\\d+\\.?\\d*|\\.\\d+")) {
      throw new IOException("ARENA_RECONNECT must be a number of seconds, not " + written);
    }
    return Double.parseDouble(written.replace("inf", "Infinity"));
  }

  /** Says whether dialling again may help. It does not with a wrong setting of TLS. */
  private static boolean mayPass(StatusException error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof SSLException && !String.valueOf(cause).contains("timed out")) {
        return false;
      }
    }
    Code code = error.getStatus().getCode();
    return code == Code.UNAVAILABLE || code == Code.CANCELLED;
  }
}
