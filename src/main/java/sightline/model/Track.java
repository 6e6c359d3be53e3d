package sightline.model;

/** The rows {@code [from, to)} of an {@link EventTable} with one key, sorted by start and then by descending end. */
public record Track(TrackKey key, int from, int to) {
    public int size() {
        return to - from;
    }
}
