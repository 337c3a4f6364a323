package poolbook.races;

/** One test's checks. A failed check throws out of `main`, so the process exits with 1. */
public record Race(String name) {
  public void check(String claim, boolean isTrue) {
    if (!isTrue) {
      throw new AssertionError(name + ": expected that " + claim);
    }
  }

  public void report(String result) {
    System.out.println("  " + name + ": " + result);
  }
}
