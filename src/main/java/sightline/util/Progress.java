package sightline.util;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The progress and the cancellation flag of a job. Workers update it, and displays poll it. */
public final class Progress {
    private final AtomicLong completedUnits = new AtomicLong();
    private final List<Runnable> cancelListeners = new CopyOnWriteArrayList<>();
    private volatile long totalUnits;
    private volatile String stage = "";
    private volatile boolean canceled;

    /** {@code units} is the amount of work in the stage, or 0 if that is unknown. */
    public void beginStage(String newStage, long units) {
        checkCanceled();
        stage = newStage;
        totalUnits = units;
        completedUnits.set(0);
    }

    public void addProgress(long units) {
        checkCanceled();
        completedUnits.addAndGet(units);
    }

    /** Throws {@link CancellationException} if the job was canceled. */
    public void checkCanceled() {
        if (canceled) {
            throw new CancellationException();
        }
    }

    public void cancel() {
        canceled = true;
        cancelListeners.forEach(Runnable::run);
    }

    /** For work that cannot poll. {@code listener} runs on the thread that cancels. */
    public void addCancelListener(Runnable listener) {
        cancelListeners.add(listener);
        checkCanceled();
    }

    public String getStage() {
        return stage;
    }

    /** Returns a value from 0 to 1, or -1 if the total is unknown. */
    public double getFraction() {
        long units = totalUnits;
        return units <= 0 ? -1 : Math.min(1, (double) completedUnits.get() / units);
    }
}
