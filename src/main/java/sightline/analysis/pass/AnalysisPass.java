package sightline.analysis.pass;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.diagnostics.MissingDataDiagnostics;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.AnomalyCounters;
import sightline.model.Api;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.util.Lazy;
import sightline.util.Parallel;
import sightline.util.Progress;

/** One pass over the files of a run that feeds any number of consumers. Add them all, then call {@link #execute}. */
public final class AnalysisPass {
    private final AnalysisCache cache;
    private final AnalysisContext context;
    private final Scope scope;
    private final Progress progress;
    private final Set<EventKind> requirements = new HashSet<>();
    private final List<Consumer<ScopedProcess>> consumers = new ArrayList<>();
    private final List<ParallelReduction<?>> reductions = new ArrayList<>();
    private final Lazy<List<MissingDataDiagnostics.MissingData>> missingData;
    private List<AnomalyCounters.Count> anomalies = List.of();

    private ColumnGroup columnGroup = ColumnGroup.TIMES;
    private boolean foundNvtxRange;

    private AnalysisPass(AnalysisCache cache, AnalysisContext context, Progress progress) {
        this.cache = cache;
        this.context = context;
        this.progress = progress;
        scope = context.getScope();
        missingData = new Lazy<>(() -> MissingDataDiagnostics.diagnoseRun(context.getRun()));
    }

    /** Computes the dependencies that are not cached, and returns a pass without consumers. */
    public static AnalysisPass preparePass(
            AnalysisCache cache, Scope scope, Set<Dependency> dependencies, Progress progress) {
        return new AnalysisPass(cache, new AnalysisContext(cache, scope, dependencies, progress), progress);
    }

    public AnalysisContext getContext() {
        return context;
    }

    /** Adds a consumer that does too little work to be split. It receives each process once, in file order. */
    public void addConsumer(Set<EventKind> required, Consumer<ScopedProcess> consumer) {

        requirements.addAll(addImpliedRequirements(required));
        columnGroup = ColumnGroup.DETAILS;
        consumers.add(consumer);
    }

    /** Returns the instance of {@code factory} into which all others are merged. */
    public <R extends Reducer<R>> R addReducer(Set<EventKind> required, ColumnGroup columns, Supplier<R> factory) {
        requirements.addAll(addImpliedRequirements(required));
        columnGroup = columnGroup.includes(columns) ? columnGroup : columns;
        R result = factory.get();
        reductions.add(new ParallelReduction<>(result, factory, required));
        return result;
    }

    /** Like {@link #addReducer}, with the functions of {@link Stream#collect}. */
    public <R> R addCollector(
            Set<EventKind> required,
            Supplier<R> factory,
            BiConsumer<R, ScopedProcess> accumulator,
            BiConsumer<R, R> combiner) {
        return addReducer(required, ColumnGroup.DETAILS, () -> new Collector<>(factory.get(), accumulator, combiner))
                .state();
    }

    private record Collector<R>(R state, BiConsumer<R, ScopedProcess> accumulator, BiConsumer<R, R> combiner)
            implements Reducer<Collector<R>> {
        @Override
        public void addProcess(ScopedProcess scoped) {
            accumulator.accept(state, scoped);
        }

        @Override
        public void merge(Collector<R> other) {
            combiner.accept(state, other.state);
        }
    }

    /** Adds what a scope of NVTX ranges or steps needs: the ranges, and the launch calls of GPU work. */
    private Set<EventKind> addImpliedRequirements(Set<EventKind> required) {
        Set<EventKind> all = new HashSet<>(required);
        if (!scope.nvtxName().isEmpty()) {
            all.add(EventKind.NVTX);
        }
        if ((scope.selectsRanges() || scope.steps().isPerStep()) && !Collections.disjoint(all, EventKind.GPU_WORK)) {
            all.add(EventKind.CUDA_CALLS);
        }
        return all;
    }

    public void execute() {
        anomalies = new BatchLoader(context.getRun(), scope, requirements, columnGroup, progress)
                .forEachBatch(this::feedConsumers);
        if (!scope.nvtxName().isEmpty() && !foundNvtxRange) {
            throw cache.createMissingRangeError(scope.nvtxName());
        }
    }

    private void feedConsumers(List<TracedProcess> batch) {
        List<ScopedProcess> processes =
                Parallel.mapTasks(batch, process -> new ScopedProcess(process, scope, progress));
        foundNvtxRange |= !scope.nvtxName().isEmpty()
                && batch.stream()
                        .anyMatch(process -> process.getEvents().getNvtxRanges().getDescriptors().stream()
                                .anyMatch(scope::matchesNvtxRange));
        List<Runnable> tasks = new ArrayList<>();
        consumers.forEach(consumer -> tasks.add(() -> processes.forEach(consumer)));
        reductions.forEach(reduction -> tasks.addAll(reduction.createTasks(processes)));
        Parallel.runTasks(tasks, Runnable::run);
        Parallel.runTasks(reductions, ParallelReduction::mergePartialResults);
    }

    /** Returns the anomalies of the records that {@link #execute} loaded. */
    public List<AnomalyCounters.Count> getAnomalies() {
        return anomalies;
    }

    /**
     * Returns the limits of the input that affect a result computed from {@code required}.
     *
     * @param acrossRanks whether the result depends on ranks outside the scope, and on their clocks
     */
    public List<Diagnostic> getCoverageDiagnostics(Set<EventKind> required, boolean acrossRanks) {
        Set<EventKind> loaded = addImpliedRequirements(required);
        Run run = context.getWholeRun();
        return Stream.of(
                        run.getCoverageDiagnostics().stream()
                                .filter(diagnostic -> diagnostic.code() != DiagnosticCode.RANKS_MISSING
                                        || acrossRanks
                                        || scope.ranks().isEmpty()),
                        run.diagnostics().stream(),
                        cache.getClockDiagnostics().stream()
                                .filter(_ -> acrossRanks || !scope.timeRange().isUnbounded()),
                        missingData.get().stream()
                                .filter(gap -> gap.affectsResultOf(loaded))
                                .map(MissingDataDiagnostics.MissingData::diagnostic),
                        anomalies.stream()
                                .filter(count -> count.affectsResultOf(loaded))
                                .map(AnomalyCounters.Count::toDiagnostic))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    /** Returns the known causes for an empty result that is computed from the {@code required} events of {@code api}. */
    public List<Diagnostic> diagnoseEmptyResult(@Nullable Api api, Set<EventKind> required) {
        Set<EventKind> loaded = addImpliedRequirements(required);
        return missingData.get().stream()
                .filter(gap -> (gap.api() == api && !context.getRun().hasData(gap.api()))
                        || (gap.isSchemaGap() && gap.affectsResultOf(loaded)))
                .map(MissingDataDiagnostics.MissingData::diagnostic)
                .toList();
    }
}
