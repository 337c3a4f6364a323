package poolbook.server;

/** A request that makes no sense. It is thrown before anything changes, and answered `error`. */
public final class BadRequest extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadRequest(String message) {
    super(message);
  }
}
