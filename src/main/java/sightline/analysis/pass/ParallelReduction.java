package sightline.analysis.pass;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;

/** Splits each batch of a pass over instances of a {@link Reducer}, and merges them in order into the first. */
final class ParallelReduction<R extends Reducer<R>> {
    private static final long MIN_ROWS_PER_TASK = 1 << 20;

    private final R result;
    private final Supplier<R> factory;
    private final Set<EventKind> kinds;
    private final List<R> partialResults = new ArrayList<>();

    ParallelReduction(R result, Supplier<R> factory, Set<EventKind> kinds) {
        this.result = result;
        this.factory = factory;
        this.kinds = kinds;
    }

    /** Returns tasks that can run in parallel. Call {@link #mergePartialResults} after them. */
    List<Runnable> createTasks(List<ScopedProcess> batch) {
        long rowCount = batch.stream().mapToLong(this::countRows).sum();
        int taskCount =
                Math.clamp(rowCount / MIN_ROWS_PER_TASK, 1, Runtime.getRuntime().availableProcessors());
        List<ScopedProcess> inputs = batch.size() >= taskCount || !result.acceptsSlices()
                ? batch
                : batch.stream()
                        .flatMap(scoped -> scoped.splitIntoSlices(taskCount).stream())
                        .toList();
        List<Runnable> tasks = new ArrayList<>();
        int inputsPerTask = Math.ceilDiv(inputs.size(), taskCount);
        for (int from = 0, to; from < inputs.size(); from = to) {
            to = Math.min(inputs.size(), from + inputsPerTask);
            while (!result.acceptsSlices() && to < inputs.size() && haveSameRank(inputs.get(to - 1), inputs.get(to))) {
                to++;
            }
            R reducer = from == 0 ? result : factory.get();
            if (from > 0) {
                partialResults.add(reducer);
            }
            List<ScopedProcess> share = inputs.subList(from, to);
            tasks.add(() -> share.forEach(reducer::addProcess));
        }
        return tasks;
    }

    private static boolean haveSameRank(ScopedProcess first, ScopedProcess second) {
        return first.getProcess().getRank().isPresent()
                && first.getProcess().getRank().equals(second.getProcess().getRank());
    }

    private long countRows(ScopedProcess scoped) {
        return kinds.stream()
                .map(scoped.getEvents()::getTable)
                .distinct()
                .mapToLong(scoped::countRowsInWindow)
                .sum();
    }

    void mergePartialResults() {
        partialResults.forEach(result::merge);
        partialResults.clear();
    }
}
