package sightline.model;

/** The name of a thread, which can be empty, and its scheduling priority. */
public record ThreadInfo(String name, int priority) {
    public static final ThreadInfo UNKNOWN = new ThreadInfo("", 0);

    public record Key(long pid, long thread) {}
}
