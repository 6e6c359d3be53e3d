package sightline.util;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, SIGINT and SIGTERM interrupt the current thread and wait for it to release its resources. */
public final class ShutdownGuard {
    private static final int CLEANUP_TIMEOUT_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    public ShutdownGuard() {
        Thread guarded = Thread.currentThread();
        hook = new Thread(() -> interruptAndWait(guarded));
        Runtime.getRuntime().addShutdownHook(hook);
    }

    private void interruptAndWait(Thread guarded) {
        guarded.interrupt();
        try {
            closed.await(CLEANUP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Throws {@link CancellationException} if the JVM is shutting down. */
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            throw new CancellationException();
        }
    }
}
