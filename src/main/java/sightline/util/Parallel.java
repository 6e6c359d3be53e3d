package sightline.util;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs tasks of uneven size on all cores, and starts them in list order. */
public final class Parallel {
    private Parallel() {}

    /** Returns when no task is running. If tasks fail, throws the exception of the first in list order. */
    public static <T, R> List<R> mapTasks(List<T> tasks, Function<? super T, R> work) {
        List<R> results = new ArrayList<>(Collections.nCopies(tasks.size(), null));
        TreeMap<Integer, Throwable> failures = new TreeMap<>();
        AtomicInteger next = new AtomicInteger();
        int workers = Math.min(tasks.size(), Runtime.getRuntime().availableProcessors());
        IntStream.range(0, workers).parallel().forEach(_ -> {
            for (int task = next.getAndIncrement(); task < tasks.size(); task = next.getAndIncrement()) {
                try {
                    results.set(task, work.apply(tasks.get(task)));
                } catch (RuntimeException | OutOfMemoryError failure) {
                    next.set(tasks.size());
                    synchronized (failures) {
                        failures.put(task, failure);
                    }
                }
            }
        });
        if (failures.isEmpty()) {
            return results;
        }
        if (failures.firstEntry().getValue() instanceof RuntimeException failure) {
            throw failure;
        }
        throw (OutOfMemoryError) failures.firstEntry().getValue();
    }

    public static <T> void runTasks(List<T> tasks, Consumer<? super T> work) {
        mapTasks(tasks, task -> {
            work.accept(task);
            return task;
        });
    }
}
