package sightline.timeline.view;

import java.util.ArrayDeque;
import java.util.Deque;

/** The back and forward history of the viewport. A burst of small moves, such as wheel events, is one entry. */
public final class ViewHistory {
    private static final long BURST_TIMEOUT_MILLIS = 600;
    private static final int MAX_ENTRIES = 200;

    private final Deque<Viewport> backStack = new ArrayDeque<>();
    private final Deque<Viewport> forwardStack = new ArrayDeque<>();
    private long burstEnds = Long.MIN_VALUE;

    /** Records {@code view} before a jump. */
    public void recordJump(Viewport view) {
        backStack.push(view);
        if (backStack.size() > MAX_ENTRIES) {
            backStack.removeLast();
        }
        forwardStack.clear();
        burstEnds = Long.MIN_VALUE;
    }

    /** Records {@code view} before a small move. {@code millis} is from any monotonic clock. */
    public void recordMove(Viewport view, long millis) {
        if (millis > burstEnds) {
            recordJump(view);
        }
        burstEnds = millis + BURST_TIMEOUT_MILLIS;
    }

    /** Returns the previous viewport, or {@code current} if there is none. */
    public Viewport goBack(Viewport current) {
        return moveEntry(backStack, forwardStack, current);
    }

    public Viewport goForward(Viewport current) {
        return moveEntry(forwardStack, backStack, current);
    }

    private Viewport moveEntry(Deque<Viewport> from, Deque<Viewport> to, Viewport current) {
        burstEnds = Long.MIN_VALUE;
        if (from.isEmpty()) {
            return current;
        }
        to.push(current);
        return from.pop();
    }
}
