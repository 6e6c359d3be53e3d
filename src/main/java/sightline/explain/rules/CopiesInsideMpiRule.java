package sightline.explain.rules;

import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.path.PathActivity;
import sightline.analysis.scope.MaxIntervalTracker;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.RunFacts;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.util.Units;

/** Detects MPI calls that copy device memory piece by piece, or that migrate managed memory to the host. */
final class CopiesInsideMpiRule implements RunRule {
    static final String RULE_ID = "copies-inside-mpi";

    /** With fewer copies in a call, the library merely transfers its messages. */
    private static final int MIN_COPIES_PER_CALL = 16;

    private final RunFacts facts;
    private final MaxIntervalTracker longest = new MaxIntervalTracker();
    private final Object2LongOpenHashMap<String> countsByFunction = new Object2LongOpenHashMap<>();
    private long callCount;
    private long copyCount;
    private long copiedBytes;
    private long migrationCount;
    private long allMigrationCount;
    private long maxCostNs;

    CopiesInsideMpiRule(RunFacts facts) {
        this.facts = facts;
    }

    private static boolean isMigrationToHost(GpuOp op) {
        return op instanceof GpuOp.Copy copy && op.isMigration() && copy.kind().isDownload();
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        MpiTransfers transfers = MpiTransfers.findOrBuild(scoped.getProcess());
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        EventTable<MpiCall> calls = scoped.getEvents().getMpiCalls();
        allMigrationCount +=
                scoped.findRows(work, CopiesInsideMpiRule::isMigrationToHost).size();
        BitSet callRows = new BitSet();
        IntToLongFunction durationByRow = scoped.createDurationFunction(work);
        for (int row : transfers.workRows().asIntList()) {
            GpuOp op = work.getDescriptor(row);
            if (durationByRow.applyAsLong(row) >= 0 && (isMigrationToHost(op) || !op.isMigration())) {
                migrationCount += op.isMigration() ? 1 : 0;
                copyCount += op.isMigration() ? 0 : 1;
                copiedBytes += work.getBytes(row);
                callRows.set(transfers.findCall(row));
                countsByFunction.addTo(
                        calls.getDescriptor(transfers.findCall(row)).name(), 1);
            }
        }
        long costNs = 0;
        for (int call : callRows.stream().toArray()) {
            long durationNs = scoped.clipToScope(calls.getStartNs(call), calls.getEndNs(call));
            longest.offerInterval(scoped.getProcess(), calls.getStartNs(call), calls.getEndNs(call), durationNs);
            costNs += durationNs;
        }
        callCount += callRows.cardinality();
        maxCostNs = Math.max(maxCostNs, costNs);
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        boolean migrates = migrationCount > copyCount;
        boolean isPiecewise =
                copyCount >= MIN_COPIES_PER_CALL * callCount && copiedBytes < Thresholds.LARGE_COPY_BYTES * copyCount;
        if (!(migrates || isPiecewise) || !CostThreshold.MINOR.isExceededBy(maxCostNs, facts.getMaxGpuSpanNs())) {
            return Optional.empty();
        }
        String function =
                Collections.max(countsByFunction.keySet(), Comparator.comparingLong(countsByFunction::getLong));
        return Optional.of(migrates ? describeMigrations(function) : describeCopies(function));
    }

    private Finding describeMigrations(String function) {
        return new Finding(
                RULE_ID,
                "MPI migrates managed memory to the host",
                maxCostNs,
                function,
                Units.formatCount(migrationCount) + " of the " + Units.formatCount(allMigrationCount, "migration")
                        + " to the host start inside MPI calls, above all in " + function
                        + ". The next kernel has to fault those pages back.",
                "Give a GPU-aware MPI buffers in device memory, not in managed memory"
                        + facts.getProgrammingModel()
                                .selectText(
                                        ": keep them in a data region without -gpu=managed, and pass them inside host_data use_device.",
                                        ": map them in a target data region, and pass them with use_device_ptr.",
                                        ": put them in an OpenACC data region, build with -gpu=mem:separate, and pass them inside host_data use_device.",
                                        ": allocate them with cudaMalloc."),
                longest.getTimeRange());
    }

    private Finding describeCopies(String function) {
        return new Finding(
                RULE_ID,
                "The MPI library copies device memory piece by piece",
                maxCostNs,
                function,
                "The MPI library makes " + Units.formatCount(Math.round((double) copyCount / callCount)) + " copies of "
                        + Units.formatBytes(copiedBytes / copyCount) + " inside each such call, above all in "
                        + function + ", as it does for a strided datatype.",
                "Pack the halo into a contiguous buffer with a kernel, send that, and unpack it with another.",
                longest.getTimeRange());
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.MPI_CALL);
    }
}
