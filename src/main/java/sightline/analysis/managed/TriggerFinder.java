package sightline.analysis.managed;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import sightline.analysis.calltree.StackFilter;
import sightline.analysis.correlation.Origin;
import sightline.model.CallStack;
import sightline.model.EventDescriptor;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MigrationCause;
import sightline.model.MpiCall;
import sightline.model.PageFault;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.util.BinarySearch;

/** Finds the {@link Trigger} of the migrations and page faults of one process, by what ran when they started. */
final class TriggerFinder {
    /** Migrations follow their fault, or the end of their kernel, by at most this long. */
    private static final long MAX_MIGRATION_DELAY_NS = 1_000_000;

    /** A sample this close to a fault shows the code that caused it. */
    private static final long MAX_SAMPLE_DISTANCE_NS = 5_000_000;

    /** A sample this close shows the caller, if it is in the same runtime routine as the fault. */
    private static final long MAX_CALLER_DISTANCE_NS = 100_000_000;

    private static final Trigger UNKNOWN_KERNEL = new Trigger(Trigger.Kind.KERNEL, "(unknown kernel)");
    private static final Trigger UNKNOWN_HOST_CODE = new Trigger(Trigger.Kind.HOST, "(unknown host code)");

    private final TracedProcess process;
    private final EventTable<GpuOp> work;
    private final EventTable<PageFault> faults;
    private final EventTable<CallStack> samples;
    private final EventTable<MpiCall> mpiCalls;
    private final TimeIndex operations;
    private final TimeIndex cpuFaults;
    private final TimeIndex userSamples;
    private final Map<String, TimeIndex> samplesByRoutine = new HashMap<>();
    private final Int2ObjectMap<Trigger> triggersByWorkRow = new Int2ObjectOpenHashMap<>();

    /** Some rows of a table, sorted by their start. */
    private record TimeIndex(EventTable<?> table, LongColumn rows) {
        static <D extends EventDescriptor> TimeIndex sortRows(EventTable<D> table, Predicate<D> filter) {
            PairSorter rowsByStart = new PairSorter();
            table.findRows(filter).forEach(row -> rowsByStart.addPair(table.getStartNs(row), row));
            return new TimeIndex(table, rowsByStart.buildSortedValues());
        }

        /** Returns up to {@code maxCount} rows that start at or before {@code timeNs}, the latest first. */
        IntStream findPreceding(long timeNs, int maxCount) {
            int next = findNext(timeNs);
            return IntStream.rangeClosed(1, Math.min(next, maxCount)).map(distance -> rows.getInt(next - distance));
        }

        Optional<Integer> findNearest(long timeNs, long maxDistanceNs) {
            int next = findNext(timeNs);
            return IntStream.range(Math.max(0, next - 1), Math.min(rows.size(), next + 1))
                    .mapToObj(rows::getInt)
                    .min(Comparator.comparingLong(row -> Math.abs(table.getStartNs(row) - timeNs)))
                    .filter(row -> Math.abs(table.getStartNs(row) - timeNs) <= maxDistanceNs);
        }

        private int findNext(long timeNs) {
            return BinarySearch.findFirst(0, rows.size(), index -> table.getStartNs(rows.getInt(index)) > timeNs);
        }
    }

    TriggerFinder(TracedProcess process) {
        this.process = process;
        work = process.getEvents().getGpuWork();
        faults = process.getEvents().getPageFaults();
        samples = process.getEvents().getCpuSamples();
        mpiCalls = process.getEvents().getMpiCalls();
        operations = TimeIndex.sortRows(work, op -> !op.isMigration());
        cpuFaults = TimeIndex.sortRows(faults, fault -> !fault.onGpu());
        userSamples = TimeIndex.sortRows(
                samples, stack -> StackFilter.findUserFunction(stack).isPresent());
    }

    Trigger findForMigration(int row) {
        GpuOp.Copy migration = (GpuOp.Copy) work.getDescriptor(row);
        long startNs = work.getStartNs(row);
        if (migration.cause() == MigrationCause.USER_PREFETCH) {
            return new Trigger(Trigger.Kind.PREFETCH, "cudaMemPrefetchAsync");
        }
        if (migration.cause() == MigrationCause.EVICTION) {
            return new Trigger(Trigger.Kind.EVICTION, "(GPU memory is full)");
        }
        if (!migration.kind().isDownload()) {
            return findOnGpu(startNs);
        }
        return findOnHost(
                startNs,
                cpuFaults
                        .findPreceding(startNs, 1)
                        .filter(fault -> startNs - faults.getStartNs(fault) <= MAX_MIGRATION_DELAY_NS)
                        .mapToObj(fault -> faults.getDescriptor(fault).function())
                        .findFirst()
                        .orElse(""));
    }

    Trigger findForFault(int row) {
        PageFault fault = faults.getDescriptor(row);
        return fault.onGpu() ? findOnGpu(faults.getStartNs(row)) : findOnHost(faults.getStartNs(row), fault.function());
    }

    /** Of several operations that run at {@code timeNs}, the one that started last is the likeliest to touch new pages. */
    private Trigger findOnGpu(long timeNs) {
        int[] candidates =
                operations.findPreceding(timeNs, 2 * work.getTracks().size()).toArray();
        return findEndingAfter(candidates, timeNs)
                .or(() -> findMpiCall(timeNs))
                .or(() -> findEndingAfter(candidates, timeNs - MAX_MIGRATION_DELAY_NS))
                .orElse(UNKNOWN_KERNEL);
    }

    private Optional<Trigger> findEndingAfter(int[] rows, long timeNs) {
        return IntStream.of(rows)
                .filter(row -> work.getEndNs(row) > timeNs)
                .mapToObj(row -> triggersByWorkRow.computeIfAbsent(row, this::describeOperation))
                .findFirst();
    }

    private Trigger describeOperation(int row) {
        GpuOp op = work.getDescriptor(row);
        return new Trigger(
                op.isMemoryOp() ? Trigger.Kind.MEMORY_OPERATION : Trigger.Kind.KERNEL,
                op.name(),
                Origin.findOrigin(new EventRef(process, work, row)));
    }

    private Optional<Trigger> findMpiCall(long timeNs) {
        return mpiCalls.getTracks().stream()
                .flatMapToInt(thread -> IntStream.of(mpiCalls.getNesting().findRowsOpenAt(thread, timeNs)))
                .mapToObj(mpiCalls::getDescriptor)
                .filter(call -> !call.isInit() && !call.isFinalize())
                .findFirst()
                .map(call -> new Trigger(Trigger.Kind.MPI, call.name()));
    }

    /** {@code function} is the one that faulted, or empty if CPU page faults were not recorded. */
    private Trigger findOnHost(long timeNs, String function) {
        return findMpiCall(timeNs)
                .or(() -> findUserFunction(timeNs, function)
                        .or(() -> Optional.of(function).filter(name -> !name.isEmpty()))
                        .map(name -> new Trigger(Trigger.Kind.HOST, name)))
                .orElse(UNKNOWN_HOST_CODE);
    }

    /** Returns the caller that the nearest sample in {@code function} has in the program, which can be that function itself. */
    private Optional<String> findUserFunction(long timeNs, String function) {
        Optional<Integer> sample = samplesByRoutine
                .computeIfAbsent(
                        function,
                        _ -> TimeIndex.sortRows(samples, stack -> stack.name().equals(function)))
                .findNearest(timeNs, MAX_CALLER_DISTANCE_NS);
        boolean needsCaller =
                function.isEmpty() || function.startsWith("0x") || StackFilter.isRuntimeFunction(function);
        return sample.map(samples::getDescriptor)
                .flatMap(StackFilter::findUserFunction)
                .or(() -> userSamples
                        .findNearest(timeNs, MAX_SAMPLE_DISTANCE_NS)
                        .filter(_ -> needsCaller)
                        .map(samples::getDescriptor)
                        .flatMap(StackFilter::findUserFunction));
    }
}
