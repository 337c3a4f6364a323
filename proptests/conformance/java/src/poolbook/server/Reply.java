package poolbook.server;

import com.google.gson.Gson;
import java.util.LinkedHashMap;
import java.util.Map;

/** One line of output. Its fields keep the order in which they were added. */
public final class Reply {
  private static final Gson WRITER = new Gson();

  private final Map<String, Object> fields = new LinkedHashMap<>();

  public Reply(String outcome) {
    fields.put("outcome", outcome);
  }

  public Reply with(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  String toJson() {
    return WRITER.toJson(fields);
  }
}
