package bot;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;

/** The parameters that bot.yaml declares. */
final class Params {
  /**
   * Returns a parameter's value, or the fallback if a person starts the bot without it. The
   * fallback gives the type: Boolean, Integer, Double or String.
   */
  @SuppressWarnings("unchecked")
  static <T> T get(String name, T fallback) {
    var gson = new Gson();
    try {
      JsonObject given = gson.fromJson(Main.setting("ARENA_PARAMS"), JsonObject.class);
      if (given != null && given.has(name)) {
        return (T) gson.fromJson(given.get(name), fallback.getClass());
      }
    } catch (JsonParseException | NumberFormatException error) {
      System.err.println("Cannot read " + name + " from ARENA_PARAMS: " + error.getMessage());
      System.exit(1);
    }
    return fallback;
  }
}
